import type { RunFact } from "@agent-continuity/core/events/event";

export type Result = RunFact<"tool.returned">;
export type NoOutcome = NonNullable<Result["no_outcome"]>;

/** With a reason, a result that neither passed nor failed, whatever code the agent gave it. */
export function withoutOutcome(result: Result, reason: NoOutcome | undefined): Result {
  return reason === undefined ? result : { ...result, exit_code: null, is_error: undefined, no_outcome: reason };
}

/** The first reason whose pattern fits what the harness wrote. */
export function reasonIn(text: string, patterns: Partial<Record<NoOutcome, RegExp>>): NoOutcome | undefined {
  const reasons = ["refused", "timed_out", "cancelled", "background"] as const;
  return reasons.find((reason) => patterns[reason]?.test(text));
}
