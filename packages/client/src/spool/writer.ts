import { hostname } from "node:os";
import { isRunning, startOf } from "@agent-continuity/home/process-state";

/** A process, named well enough to tell it from a later one with the same id. */
export interface WritingProcess {
  host: string;
  pid: number;
  /** Where the system tells it. */
  started: string | undefined;
}

export function thisWriter(): WritingProcess {
  return { host: hostname(), pid: process.pid, started: startOf(process.pid) };
}

/** A writer on another machine that shares this home folder is never taken for dead. */
export function hasDied({ host, pid, started }: WritingProcess): boolean {
  // Only Linux gives `started`. Elsewhere it is a laptop, whose host name changes with its network.
  if (started === undefined) return !isRunning(pid);
  if (host !== hostname()) return false;
  return startOf(pid) !== started || !isRunning(pid);
}
