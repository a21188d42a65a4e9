import { nameOf } from "../checkpoint/attachments.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { describeWork } from "../checkpoint/run-summary.ts";
import { didSomething, folderOf, type Run } from "../checkpoint/runs.ts";
import type { StopReason } from "../events/fields.ts";
import { ageOf } from "./age.ts";
import type { PacketEntry } from "./entries.ts";
import type { Items } from "./items.ts";

const QUOTE_CHARS = 100;

const STOPS: Record<StopReason, string> = {
  usage_limit: "stopped by a usage limit",
  context_full: "stopped by a full context",
  interrupted: "interrupted",
  error: "stopped by an error",
};
const ENDS: Record<Run["status"], string> = {
  running: "no end recorded",
  completed: "finished",
  partial: "stopped early",
  failed: "failed",
};

function endingOf(status: Run["status"], stopReason: StopReason | null | undefined): string {
  return stopReason ? STOPS[stopReason] : ENDS[status];
}

export function lastRunOf(checkpoint: Checkpoint, now: string): Items["last_run"][] {
  const run = lastRun(checkpoint);
  if (!run) return [];
  const { git, work } = checkpoint;
  const folder = nameOf(folderOf(run)) || work?.folder;
  const item = {
    agent: run.agent,
    user: run.user,
    status: run.status,
    ...(run.stopReason !== null && { stop_reason: run.stopReason }),
    ...(run.detail !== null && { detail: run.detail }),
    ...(run.resetsAt !== null && { resets_at: run.resetsAt }),
    ...(git.branch !== null && { git_branch: git.branch }),
    ...(folder && { folder }),
    at: run.at,
    age: ageOf(run.at, now),
  };
  return [item];
}

export function lastRunLine(run: Items["last_run"]): string {
  const facts = [
    `${run.agent} (${run.user}), ${run.age} (${run.at.slice(0, "2000-01-01".length)})`,
    run.git_branch && `git branch ${run.git_branch}`,
    run.folder && `in the folder ${run.folder} (paths are from the top of the work tree)`,
    endingOf(run.status, run.stop_reason) + (run.detail ? `: "${run.detail}"` : ""),
    run.resets_at && `resets at ${run.resets_at}`,
  ];
  return `Last run: ${facts.filter(Boolean).join("; ")}.`;
}

/** The run before the last, then the first, then some between, then the rest: even a few of them show the arc. */
export function earlierRunsOf(checkpoint: Checkpoint): PacketEntry<"earlier_runs">[] {
  const last = lastRun(checkpoint);
  const newestFirst = checkpoint.runs.list.filter((run) => run !== last && didSomething(run)).reverse();
  const spread = newestFirst.filter((_, index) => index % 4 === 0);
  const runs = new Set([...newestFirst.slice(0, 1), ...newestFirst.slice(-1), ...spread, ...newestFirst]);
  return [...runs].map((run) => {
    const isQuoted = [checkpoint.task.opener, checkpoint.task.first].includes(run.request?.position ?? 0);
    const item = {
      position: run.position,
      text: describeWork(isQuoted ? { ...run, request: null } : run, QUOTE_CHARS),
      agent: run.agent,
      date: run.at.slice(0, "2000-01-01".length),
      ended: endingOf(run.status, run.stopReason),
    };
    // The same agent's stint adds little to the talk and the requests.
    const isNews = run.agent !== last?.agent || run.user !== last.user;
    return { item, place: run.position, group: isNews ? "main" : "minor" };
  });
}

/** The reader's own run may have begun already. It is the one before it that stopped. */
function lastRun({ runs, steps }: Checkpoint): Run | undefined {
  const lastStepAt = steps.at(-1)?.position ?? Infinity;
  return runs.list.findLast((run) => run.position < lastStepAt || run.status !== "running") ?? runs.list.at(-1);
}
