import { readFileSync } from "node:fs";

/** A process that has ended, but that nobody has reaped, still takes signals. That is common in containers. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return false;
  }
  return statusFields(pid)[0] !== "Z";
}

/** When a process started, which tells it from a later one with the same id. Only Linux says. */
export function startOf(pid: number): string | undefined {
  return statusFields(pid)[19];
}

function statusFields(pid: number): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  } catch {
    return [];
  }
}
