import type { LogEvent } from "../events/event.ts";
import type { RunStatus, StopReason } from "../events/fields.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { type Quote, readable } from "./quote.ts";

/** One agent's stint, in a few words. */
export interface Run {
  id: string;
  /** Counted from 1 along the branch's history. */
  number: number;
  position: number;
  agent: string;
  user: string;
  cwd: string | null;
  /** What paths are relative to: the top of the work tree, or else `cwd`. */
  root: string | null;
  /** The time of its latest event. */
  at: string;
  status: RunStatus | "running";
  stopReason: StopReason | null;
  detail: string | null;
  resetsAt: string | null;
  request: Quote | null;
  reply: Quote | null;
  changed: string[];
}

export interface Runs {
  /** The one that wrote last comes last. */
  list: Run[];
  count: number;
}

const MAX_RUNS = 16;
/** These many of the latest runs are never thinned out. */
const LATEST_RUNS = 6;
const QUOTE_CHARS = 240;
const MAX_CHANGED = 4;

export function startRun(runs: Runs, event: LogEvent<"run.started">): void {
  const [cwd = null, workTree = null] = [event.cwd, event.work_tree].map((path) => path?.replace(/[/\\]$/, "") || null);
  runs.count += 1;
  runs.list.push({
    id: event.run_id ?? event.event_id,
    number: runs.count,
    position: event.position,
    agent: brief(event.agent),
    user: brief(event.author),
    cwd,
    root:
      workTree !== null && `${cwd}/`.replaceAll("\\", "/").startsWith(`${workTree.replaceAll("\\", "/")}/`)
        ? workTree
        : cwd,
    at: event.at,
    status: "running",
    stopReason: null,
    detail: null,
    resetsAt: null,
    request: null,
    reply: null,
    changed: [],
  });
  if (runs.list.length > MAX_RUNS) runs.list.splice(leastMissed(runs.list), 1);
}

/** The run that wrote `event`, which from now on counts as the latest. */
export function touchRun({ list }: Runs, event: LogEvent): Run | undefined {
  const index = list.findLastIndex(({ id }) => id === event.run_id);
  const run = list[index];
  if (!run) return undefined;
  list.push(...list.splice(index, 1));
  run.at = event.at;
  return run;
}

/** Agents finish after every turn, and the same run then goes on. */
export function reopenRun(run: Run): void {
  Object.assign(run, { status: "running", stopReason: null, detail: null, resetsAt: null });
}

/** The folder that it worked in, from the top of the work tree. Empty for the top itself. */
export function folderOf({ cwd, root }: Run): string {
  return cwd?.slice((root?.length ?? 0) + 1).replaceAll("\\", "/") ?? "";
}

export function finishRun(run: Run, event: LogEvent<"run.finished">): void {
  run.status = event.status;
  run.stopReason = event.stop_reason ?? null;
  run.detail = event.detail ? brief(event.detail) : null;
  run.resetsAt = event.resets_at ?? null;
}

export function noteRunChanges(run: Run, paths: readonly string[]): void {
  run.changed = [...new Set([...run.changed, ...paths.slice(0, MAX_CHANGED).map(brief)])].slice(0, MAX_CHANGED);
}

export function briefQuote({ position, text }: Quote): Quote {
  return { position, text: brief(text) };
}

export function didSomething({ request, reply, changed }: Run): boolean {
  return request !== null || reply !== null || changed.length > 0;
}

function brief(text: string): string {
  return cutText(oneLine(readable(text.slice(0, 4 * QUOTE_CHARS))), QUOTE_CHARS);
}

/** An empty run, or else the one whose neighbours are closest, so that those left span the whole task. */
function leastMissed(list: readonly Run[]): number {
  const older = list.slice(0, -LATEST_RUNS);
  const empty = older.findIndex((run) => !didSomething(run));
  if (empty >= 0) return empty;
  const gaps = older.map((_, index) => (list[index + 1]?.number ?? 0) - (list[index - 1]?.number ?? -Infinity));
  return gaps.indexOf(Math.min(...gaps));
}
