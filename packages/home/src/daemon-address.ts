// Where a daemon's files are. One daemon serves the embedded store, and one each Postgres database.
import { lstatSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fingerprint } from "./fingerprint.ts";
import { unlessMissing } from "./missing-file.ts";

/** Systems allow 104 to 108 bytes for a socket's path. This leaves room for its name. */
const MAX_SOCKET_FOLDER_BYTES = 80;
const OWNER_NAME = /^owner\.(\d+)$/;

export interface SocketPlace {
  folder: string;
  /** The same folder, by a path that is short enough for sockets. */
  socketFolder: string;
}

export interface DaemonAddress extends SocketPlace {
  apiSocket: string;
  logFile: string;
}

export function daemonAddress(home: string, databaseUrl: string | undefined): DaemonAddress {
  const folder = path.join(home, "daemon", databaseUrl ? `postgres-${fingerprint(databaseUrl)}` : "embedded");
  const { socketFolder } = socketPlace(folder);
  return { folder, socketFolder, apiSocket: path.join(socketFolder, "api"), logFile: path.join(folder, "log") };
}

export function socketPlace(folder: string): SocketPlace {
  return { folder, socketFolder: Buffer.byteLength(folder) > MAX_SOCKET_FOLDER_BYTES ? shortcutTo(folder) : folder };
}

export function embeddedStoreFolder(home: string): string {
  return path.join(home, "store");
}

/** Each daemon takes the next number. Only the one with the highest can be alive. */
export function ownerSocket(address: SocketPlace, generation: number): string {
  return path.join(address.socketFolder, `owner.${generation}`);
}

/** The highest number that a daemon has taken, or 0. */
export function latestGeneration(address: SocketPlace): number {
  const names = unlessMissing(() => readdirSync(address.folder)) ?? [];
  return Math.max(0, ...names.map((name) => Number(OWNER_NAME.exec(name)?.[1] ?? 0)));
}

/** A link under /tmp. The sockets themselves stay in the home folder, so clearing /tmp cannot free the lock. */
function shortcutTo(folder: string): string {
  const user = process.getuid?.();
  const links = `/tmp/agent-continuity-${user}`;
  mkdirSync(links, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(links);
  if (uid !== user || (mode & 0o077) !== 0) throw new Error(`${links} is not private to this user`);

  const link = path.join(links, fingerprint(folder));
  try {
    symlinkSync(folder, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return link;
}
