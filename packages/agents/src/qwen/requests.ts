// Qwen Code writes each request that failed, but not whether it will try again. After a 429 it always does, as late as
// the provider says: that may be in a second, or after hours in which it neither exits nor calls a hook.
import { withResetTime } from "../tools/reset-time.ts";
import { type Ending, endingOnError } from "../tools/stop.ts";
import type { Usage } from "../tools/usage.ts";
import type { Entry, Reading } from "../transcript/format.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { qwenUsage, type Turn } from "./turn.ts";

/** The ids of requests. A subagent's has its name in the middle, as have those of the helpers that keep memories. */
const OWN_REQUEST = /#{8}\d+$/;
const SUBAGENT_REQUEST = /#(?!managed-)[^#]+#\d+$/;
const SUMMARY_REQUEST = /^compress-/;

const ALLOWANCE = /usage.?limit|quota|allowance|credit|balance|hit your/i;
/** Providers also call what may be used in one minute a quota. */
const THROTTLE = /per.?min|\b[RT]PM\b|^429 (?:Allocated quota exceeded|You exceeded your current quota)/i;
/** A limit that lasts this long is worth moving on from. */
const PATIENCE_MS = 120_000;
/** Longer than its pause between two tries after a server's error. */
const RETRY_PAUSE_MS = 45_000;

type Place = Pick<Entry, "key" | "at">;

/** Requests that failed in a row. The first gives the key, which is then the same however late they are read. */
export interface Failure {
  first: Place;
  lastAt: string | undefined;
  lastRow: RowPointer;
  isRecorded: boolean;
}

type RequestReading = Reading<Turn & { failure?: Failure | undefined }>;

/** Notes how a request went. Gives its usage if no reply will, as for a summary or a title. */
export function readRequest(row: Row, place: Place, reading: RequestReading): Usage[] {
  const { state } = reading;
  const event = eventIn(row);
  const request = asText(event.prompt_id) ?? "";
  const isOwn = OWN_REQUEST.test(request);
  if (event["event.name"] === "qwen-code.api_error") {
    if (isOwn || (holdsUpTurn(request, state) && endingOf(event, place.at).stop_reason === "usage_limit")) {
      const { first = place, isRecorded = false } = state.failure ?? {};
      state.failure = { first, lastAt: place.at, lastRow: reading.pointer(), isRecorded };
    }
    return [];
  }
  if (event["event.name"] !== "qwen-code.api_response") return [];
  if (isOwn || holdsUpTurn(request, state)) state.failure = undefined;
  state.isAnswered ||= isOwn;
  if (isOwn || SUBAGENT_REQUEST.test(request)) return [];
  return qwenUsage(event.model, event.input_token_count, event.total_token_count, event.cached_content_token_count);
}

function holdsUpTurn(request: string, { calls, isOpen }: Turn): boolean {
  if (SUMMARY_REQUEST.test(request)) return isOpen;
  return SUBAGENT_REQUEST.test(request) && calls.some(([, tool]) => tool === "agent" || tool === "task");
}

/** Whether the failure has stood for so long that Qwen Code has given up, or is not worth waiting for. */
export function hasStood(reading: RequestReading, quietMs: (since: string | undefined) => number): boolean {
  const { failure } = reading.state;
  if (!failure || failure.isRecorded) return false;
  const { first, lastAt } = failure;
  const event = eventIn(reading.rowAt(failure.lastRow));
  const { stop_reason, detail = "", resets_at } = endingOf(event, lastAt);
  if (stop_reason !== "usage_limit") {
    const isRetried = (asInteger(event.status_code) ?? 500) >= 500 || stop_reason === "context_full";
    return !isRetried || quietMs(lastAt) >= RETRY_PAUSE_MS;
  }
  const isLasting =
    resets_at && lastAt
      ? Date.parse(resets_at) - Date.parse(lastAt) > PATIENCE_MS
      : ALLOWANCE.test(detail) && !THROTTLE.test(detail);
  return isLasting || quietMs(first.at) >= PATIENCE_MS;
}

export function recordFailure(reading: RequestReading): void {
  const { failure } = reading.state;
  if (!failure || failure.isRecorded) return;
  const fact = endingOf(eventIn(reading.rowAt(failure.lastRow)), failure.lastAt);
  reading.add({ key: `${failure.first.key}:end`, at: failure.lastAt, fact });
  failure.isRecorded = true;
  reading.state.isOpen = false;
}

function endingOf({ error_message, error, status_code }: Row, at: string | undefined): Ending {
  return withResetTime(endingOnError(asText(error_message ?? error) ?? "", status_code), at);
}

function eventIn(row: Row): Row {
  return asRow(asRow(row.systemPayload).uiEvent);
}
