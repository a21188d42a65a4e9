// Runs an installed server as a child of this process, for the local stack and for tests.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";

/**
 * @typedef {{ folder: string, port: number, password: string }} Settings
 * @typedef {ReturnType<typeof childService>} Service
 * @typedef {(text: string) => void} OutputListener
 */

export const INSTALL_ADVICE =
  "Install with `apt-get install postgresql redis-server` or `brew install postgresql@17 redis`.";

/**
 * A program on the PATH, or else in one of `otherFolders`.
 * @param {string} name
 * @param {string[]} otherFolders
 */
export function findProgram(name, otherFolders = []) {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter).filter(Boolean), ...otherFolders];
  return folders.map((folder) => path.join(folder, name)).find((file) => existsSync(file));
}

export function newPassword() {
  return randomBytes(24).toString("hex");
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * A server that can be started and stopped any number of times. It is up once its output matches `ready`.
 * @param {{ program: string, args: string[], options: import("node:child_process").SpawnOptions, ready: RegExp,
 *   stopSignal?: NodeJS.Signals, onOutput?: OutputListener }} service
 */
export function childService({ program, args, options, ready, stopSignal = "SIGTERM", onOutput }) {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;
  /** @type {Promise<number | null>} */
  let ended = Promise.resolve(null);
  return {
    async start() {
      child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
      ended = once(child, "close").then(([code]) => code);
      const output = await Promise.race([untilOutput(child, ready, onOutput), ended.then(() => "")]);
      if (output !== undefined) throw new Error(`${path.basename(program)} did not start:\n${output}`);
    },
    /** Gives its exit code. */
    stop(signal = stopSignal) {
      child?.kill(signal);
      return ended;
    },
    ended: () => ended,
  };
}

/**
 * Resolves with nothing when the output matches, or with the output if the process ends first.
 * @param {import("node:child_process").ChildProcess} child
 * @param {RegExp} pattern
 * @param {OutputListener} [onOutput]
 * @returns {Promise<string | void>}
 */
function untilOutput(child, pattern, onOutput) {
  return new Promise((resolve) => {
    let latest = "";
    /** @type {OutputListener} */
    const read = (text) => {
      onOutput?.(text);
      latest = (latest + text).slice(-4000);
      if (pattern.test(latest)) resolve();
    };
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", read);
    child.on("close", () => resolve(latest));
  });
}
