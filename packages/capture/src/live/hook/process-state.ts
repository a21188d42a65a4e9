import { readIfThere } from "../../files.ts";

/** A process that has ended, but that nobody has reaped, still takes signals. That is common in containers. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  return !/\) Z /.test(readIfThere(`/proc/${pid}/stat`) ?? "");
}
