// Qwen Code writes each failed request, but not whether it will try again. After a 429 it always does, for as long as
// the provider says: that may be a second, or hours in which it neither exits nor calls a hook.
import { withResetTime } from "../tools/reset-time.ts";
import { type Ending, endingOnError } from "../tools/stop.ts";
import { asInteger, asText, type Row } from "../transcript/loose-json.ts";

const ALLOWANCE = /usage.?limit|quota|allowance|credit|balance|hit your/i;
/** Providers also call what may be used in one minute a quota. */
const THROTTLE = /per.?min|\b[RT]PM\b|^429 Allocated quota exceeded/i;
/** A limit that lasts this long is worth moving on from. */
const PATIENCE_MS = 120_000;
/** Its longest pause between two tries after a server's error, and then some. */
const RETRY_PAUSE_MS = 45_000;

export function endingOfError({ error_message, error, status_code }: Row, at: string | undefined): Ending {
  return withResetTime(endingOnError(asText(error_message ?? error) ?? "", status_code), at);
}

/** How long an error must stand before it is the end of the run. */
export function patienceMs(event: Row, at: string | undefined): number {
  const { stop_reason, detail = "", resets_at } = endingOfError(event, at);
  const status = asInteger(event.status_code) ?? 500;
  if (stop_reason !== "usage_limit") return status >= 500 || stop_reason === "context_full" ? RETRY_PAUSE_MS : 0;
  if (resets_at && at) return Date.parse(resets_at) - Date.parse(at) > PATIENCE_MS ? 0 : PATIENCE_MS;
  return ALLOWANCE.test(detail) && !THROTTLE.test(detail) ? 0 : PATIENCE_MS;
}
