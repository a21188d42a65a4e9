// At a usage limit OpenCode only schedules a retry, hours ahead, and writes nothing.
import type { Ending } from "../tools/stop.ts";

/** A retry further off than this waits for a quota, not for a busy server. */
const LONG_RETRY_MS = 120_000;

/** For a reply that stays empty, which is the only sign in a transcript. */
export const STALLED: Ending = {
  type: "run.finished",
  status: "partial",
  stop_reason: "usage_limit",
  detail: "No reply came. OpenCode waits in silence when it meets a usage limit.",
};

export function limitOfRetry(retryAtMs: unknown): Ending | undefined {
  if (typeof retryAtMs !== "number" || retryAtMs - Date.now() < LONG_RETRY_MS) return undefined;
  const resets_at = new Date(retryAtMs).toISOString();
  return { type: "run.finished", status: "partial", stop_reason: "usage_limit", resets_at };
}
