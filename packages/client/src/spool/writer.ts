import { readFileSync } from "node:fs";
import { hostname } from "node:os";

/** A process, named well enough to tell it from a later one with the same id. */
export interface WritingProcess {
  host: string;
  pid: number;
  /** Where the system tells it. */
  started: string | undefined;
}

export function thisWriter(): WritingProcess {
  return { host: hostname(), pid: process.pid, started: processStatus(process.pid)?.started };
}

/** A writer on another machine that shares this home folder is never taken for dead. */
export function hasDied({ host, pid, started }: WritingProcess): boolean {
  // Only Linux gives `started`. Elsewhere it is a laptop, whose host name changes with its network.
  if (started === undefined) return !processExists(pid);
  if (host !== hostname()) return false;
  const status = processStatus(pid);
  return status?.started !== started || status.state === "Z";
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function processStatus(pid: number): { state: string | undefined; started: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return undefined;
  }
}
