import type { RunFact } from "@agent-continuity/core/events/event";

export type Ending = RunFact<"run.finished">;

export const COMPLETED: Ending = { type: "run.finished", status: "completed" };
export const INTERRUPTED: Ending = { type: "run.finished", status: "partial", stop_reason: "interrupted" };

const USAGE_LIMIT =
  /\b429\b|(?:usage|rate|session|weekly|hour)[ _-]?limit|hit your limit|quota|resource[ _]?exhausted|credit balance|out of (?:extra usage|credits)/i;
const CONTEXT_FULL = /prompt is too long|context[ _]?(?:window|length|overflow)|maximum context/i;
const MAX_DETAIL_LENGTH = 2000;

/** How a run ends on an error from its model's provider. `codes` is whatever else names it: a status, a kind. */
export function endingOnError(message: string, ...codes: unknown[]): Ending {
  const detail = message.slice(0, MAX_DETAIL_LENGTH);
  const clues = `${detail} ${JSON.stringify(codes)}`;
  const ending = { type: "run.finished", detail: detail || undefined } as const;
  if (USAGE_LIMIT.test(clues)) return { ...ending, status: "partial", stop_reason: "usage_limit" };
  if (CONTEXT_FULL.test(clues)) return { ...ending, status: "partial", stop_reason: "context_full" };
  return { ...ending, status: "failed", stop_reason: "error" };
}
