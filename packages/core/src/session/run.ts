import type { EventType, Fact, LogEvent } from "../events/event.ts";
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

/** These show that a run is at work. A tool's result or a reply's cost may still come after its turn has ended. */
export const WORKING_TYPES: readonly EventType[] = ["message.user", "message.assistant", "tool.called"];

/** A run finishes at the end of each turn, and runs again with the next. It is the same object if nothing changed. */
export function evolveRun(run: Run, event: Fact & Pick<LogEvent, "branch_id" | "position" | "at">): Run {
  if (event.type === "run.finished") {
    const end = { branch_id: event.branch_id, position: event.position };
    return { ...run, status: event.status, stop_reason: event.stop_reason ?? null, finished_at: event.at, end };
  }
  const isLate = "follows" in event && event.follows !== undefined;
  const beginsTurn = run.status === "completed" && WORKING_TYPES.includes(event.type) && !isLate;
  return beginsTurn ? { ...run, status: "running", finished_at: null } : run;
}
