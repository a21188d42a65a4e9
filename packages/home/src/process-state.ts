import { readFileSync } from "node:fs";

/** A process that has ended, but that nobody has reaped, still takes signals. That is common in containers. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}
