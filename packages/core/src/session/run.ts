import type { LogEvent } from "../events/event.ts";
import type { RunView } from "../wire/runs.ts";

export interface Run extends Omit<RunView, "session_id" | "fenced"> {
  started_epoch: number;
  /** Where its latest `run.finished` is. That is a side branch if the record came late. */
  end: { branch_id: string; position: number } | null;
}

export function startRun(event: LogEvent<"run.started">, runId: string, epoch: number): Run {
  return {
    run_id: runId,
    branch_id: event.branch_id,
    position: event.position,
    user: event.author,
    agent: event.agent,
    model: event.model ?? null,
    source: event.source ?? null,
    cwd: event.cwd ?? null,
    work_tree: event.work_tree ?? null,
    git_branch: event.git_branch ?? null,
    status: "running",
    stop_reason: null,
    started_epoch: epoch,
    started_at: event.at,
    finished_at: null,
    end: null,
  };
}

/** A run may finish more than once: the last status counts. */
export function finishRun(run: Run, event: LogEvent<"run.finished">): Run {
  const end = { branch_id: event.branch_id, position: event.position };
  return { ...run, status: event.status, stop_reason: event.stop_reason ?? null, finished_at: event.at, end };
}
