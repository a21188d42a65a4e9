import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";

/** When the limit that is used up will reset, from a `token_count` event. */
export function exhaustedUntil(event: Row): string | undefined {
  const { primary, secondary } = asRow(event.rate_limits);
  const exhausted = [secondary, primary]
    .map(asRow)
    .find(({ used_percent: used }) => typeof used === "number" && used >= 100);
  return isoTime(exhausted?.resets_at);
}

/** How a `task_complete`, `turn_aborted` or `error` event ends a turn. */
export function codexEnding(event: Row, resetsAt: string | undefined): Ending {
  if (event.type === "turn_aborted") return INTERRUPTED;
  const error = event.type === "error" ? event : event.error;
  if (!isRow(error)) return COMPLETED;
  const ending = endingOnError(asText(error.message) ?? "", error.codex_error_info);
  return ending.stop_reason === "usage_limit" ? { ...ending, resets_at: resetsAt } : ending;
}
