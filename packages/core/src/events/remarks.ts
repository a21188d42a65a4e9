// What sets an event apart from others of its type, in the words that every view of the log uses.
import type { LogEvent } from "./event.ts";

const OCCASIONS = {
  mid_turn: "during the turn",
  refusal: "on refusing",
  approval: "on approving",
  answer: "answer",
  plan: "approved plan",
  goal: "goal",
};
const NO_OUTCOMES = {
  refused: "refused",
  cancelled: "cancelled",
  timed_out: "timed out",
  background: "in the background",
};

type Usage = LogEvent<"usage.reported">;

export function occasionRemark({ occasion }: LogEvent<"message.user">): string | undefined {
  return occasion && OCCASIONS[occasion];
}

/** Undefined for a call that passed, as far as is known. */
export function outcomeRemark({ no_outcome, exit_code, is_error }: LogEvent<"tool.returned">): string | undefined {
  if (no_outcome) return NO_OUTCOMES[no_outcome];
  if (exit_code) return `exit ${exit_code}`;
  return is_error ? "failed" : undefined;
}

/** For an event that an earlier import missed, and which so stands later in the log than it happened. */
export function placeRemark(event: LogEvent): string | undefined {
  return "follows" in event && event.follows !== undefined ? `came after #${event.follows}` : undefined;
}

/** The latest report, with the figures of those before it added. */
export function addedUsage(sum: Usage | undefined, next: Usage): Usage {
  const total = { ...next };
  for (const field of [
    "input_tokens",
    "output_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "cost_usd",
  ] as const) {
    total[field] = (sum?.[field] ?? 0) + (next[field] ?? 0);
  }
  return total;
}

export function usageRemark(usage: Usage): string {
  const counts = [
    [usage.input_tokens, "tokens in"],
    [usage.output_tokens, "out"],
    [usage.cache_read_tokens || undefined, "read from cache"],
    [usage.cache_write_tokens || undefined, "written to cache"],
  ] as const;
  const parts = counts.flatMap(([count, what]) => (count === undefined ? [] : `${count.toLocaleString("en")} ${what}`));
  return [...parts, ...(usage.cost_usd ? [`$${usage.cost_usd.toFixed(4)}`] : [])].join(", ");
}
