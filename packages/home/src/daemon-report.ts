// What a daemon tells whoever connects to its owner socket: one line of JSON at once, and one at each change.
// Releases replace each other through this, so fields may be added but never changed.
import { connect, type Socket } from "node:net";

export interface DaemonReport {
  state: "starting" | "ready" | "stopping" | "failed";
  pid: number;
  version: string;
  /** The file that it runs, and that file's time when it started. */
  program: { path: string; modified_ms: number };
  engine: "embedded" | "postgres";
  started_at: string;
  /** Why it failed. */
  error?: { message: string; hint: string | null };
}

/** The only thing that a client can say on the owner socket. */
export const STOP_REQUEST = "stop\n";

/** Connects to an owner socket. Null means that its daemon is certainly gone. */
export function reachOwner(socketPath: string): Promise<Socket | null> {
  return new Promise((resolve, reject) => {
    const socket = connect(socketPath, () => resolve(socket));
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED" || error.code === "ENOENT" || error.code === "ECONNRESET") resolve(null);
      else reject(error);
    });
  });
}
