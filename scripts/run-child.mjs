import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

/** Runs Node on our standard streams, passes signals on to it, and gives its exit code. */
export async function runNode(args, options = {}) {
  const child = spawn(process.execPath, args, { stdio: "inherit", ...options });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit");
  return code ?? 128 + constants.signals[signal];
}
