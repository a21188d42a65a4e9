import { withResetTime } from "../tools/reset-time.ts";
import { type Ending, endingOnError } from "../tools/stop.ts";
import { asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";

const PAYMENT_REQUIRED = 402;
/** In the zone of the machine that printed it. */
const RESET_DAY = /\breset on (\w+ \d\d?, \d{4}) at (\d\d?:\d\d)\s([AP]M)/;

/** How a `session.error` ends the run. Copilot CLI writes one only after it has given up retrying. */
export function copilotEnding({ message, errorType, errorCode, statusCode }: Row, at: string | undefined): Ending {
  const text = asText(message) ?? "";
  const isFull = errorType === "context_limit" || text.includes("exceeds the model's prompt budget");
  const kind = isFull ? "context_window" : statusCode === PAYMENT_REQUIRED ? "quota" : errorType;
  const ending = endingOnError(text, kind, errorCode, statusCode);
  // Only the message tells when a limit resets.
  const day = ending.stop_reason === "usage_limit" ? RESET_DAY.exec(text) : null;
  if (day) return { ...ending, resets_at: isoTime(day.slice(1).join(" ")) };
  return withResetTime({ ...ending, detail: ending.detail?.replace("in under a minute", "in 1 minute") }, at);
}
