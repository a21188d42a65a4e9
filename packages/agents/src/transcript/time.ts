import { readDate } from "@agent-continuity/core/text/date";

const AGENTS_SPELLING = /^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const LATEST_MS = Date.UTC(9999, 0);
/** As seconds this is in the year 5138, and as milliseconds in 1973: the size of an epoch tells its unit. */
const LARGEST_SECONDS = 1e11;
const SMALLEST_SECONDS = 1e8;
const LARGEST_NANOSECONDS = LARGEST_SECONDS * 1e9;

/** A time in any common spelling, as ISO 8601. Without a zone it is local. Undefined when unreadable or ambiguous. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value === "string" && needsNoChange(value)) return value;
  const ms = typeof value === "string" ? fromText(value.trim()) : fromEpoch(value);
  return ms >= 0 && ms < LATEST_MS ? new Date(ms).toISOString() : undefined;
}

/** Nearly every row has such a time. The day is compared because `Date` rolls 30 February over. */
function needsNoChange(text: string): boolean {
  return AGENTS_SPELLING.test(text) && new Date(text).getUTCDate() === Number(text.slice(8, 10));
}

function fromEpoch(value: unknown): number {
  if (typeof value !== "number" || value < SMALLEST_SECONDS || value > LARGEST_NANOSECONDS) return NaN;
  let ms = value * 1000;
  while (ms >= LARGEST_SECONDS * 1000) ms /= 1000;
  return Math.round(ms);
}

function fromText(text: string): number {
  if (/^\d{9,}(?:\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  const date = readDate(text, new Date());
  return typeof date === "object" && date.isAbsolute ? date.time.getTime() : NaN;
}
