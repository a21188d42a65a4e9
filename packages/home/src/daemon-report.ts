// What a daemon tells whoever connects to its owner socket: one line of JSON at once, and one at each change.
// Releases replace each other through this, so fields may be added but never changed.
import { existsSync, readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import type { ErrorCode } from "@agent-continuity/core/errors";
import { fingerprint } from "./fingerprint.ts";

export interface DaemonReport {
  /** `connecting` is the part of a start that waits for a Postgres database. */
  state: "starting" | "connecting" | "ready" | "stopping" | "failed";
  pid: number;
  version: string;
  /** The file that it runs, and what `buildOf` gave for it at the start. */
  program: { path: string; build: string | null };
  engine: "embedded" | "postgres";
  started_at: string;
  /** Why it failed. Without a code, the store is `unreachable`. */
  error?: { code?: ErrorCode; message: string; hint: string | null };
}

/** The only thing that a client can say on the owner socket. */
export const STOP_REQUEST = "stop\n";

/** Tells one build from another. The file is small, and names the bundle's other parts by their hashes. */
export function buildOf(program: string): string | null {
  return existsSync(program) ? fingerprint(readFileSync(program, "utf8")) : null;
}

/** Connects to an owner socket. Null means that its daemon is certainly gone. */
export function reachOwner(socketPath: string): Promise<Socket | null> {
  return new Promise((resolve, reject) => {
    const socket = connect(socketPath, () => resolve(socket));
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (/^E(?:CONNREFUSED|NOENT|CONNRESET|NOTSOCK)$/.test(error.code ?? "")) resolve(null);
      else reject(error);
    });
  });
}
