const AGENTS_SPELLING = /^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const YEAR_FIRST = /^(\d{4})[-/.年]?(\d\d?)[-/.月]?(\d\d?)日?(?:(?:T|,? +|_)(.+))?$/i;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:,? +(.+))?$/;
const CLOCK = /^(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?$/i;
const NAMED_MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\b\d{4}\b/i;
const MAX_LENGTH = 80;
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
  if (text.length > MAX_LENGTH) return NaN;
  if (/^\d{9,}(?:\.\d+)?$/.test(text)) return fromEpoch(Number(text));

  const [, year, month, day, clock] = YEAR_FIRST.exec(text) ?? [];
  if (year) return fromParts(Number(year), Number(month), Number(day), clock);

  const [, first, separator, second, lastYear, lastClock] = YEAR_LAST.exec(text) ?? [];
  if (!lastYear) return NAMED_MONTH.test(text) ? Date.parse(text.replace(/(?<=\d)(?:st|nd|rd|th)\b| at\b/g, "")) : NaN;
  const [a, b] = [Number(first), Number(second)];
  if (separator === "." || a > 12 || a === b) return fromParts(Number(lastYear), b, a, lastClock);
  return b > 12 ? fromParts(Number(lastYear), a, b, lastClock) : NaN;
}

function fromParts(year: number, month: number, day: number, clock = "00:00"): number {
  const [, hour, minute, second = "00", fraction = "0", half, utc, zoneHours, zoneMinutes = "00"] =
    CLOCK.exec(clock) ?? [];
  if (!hour || new Date(Date.UTC(year, month - 1, day)).getUTCDate() !== day) return NaN;
  const afternoon = half?.toLowerCase() === "pm" ? 12 : 0;
  const hours = half ? (Number(hour) % 12) + afternoon : Number(hour);
  const namedZone = utc ? "Z" : "";
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : namedZone;
  return Date.parse(`${year}-${pad(month)}-${pad(day)}T${pad(hours)}:${minute}:${second}.${fraction}${zone}`);
}

function pad(value: number): string {
  return String(value).padStart(2, "0");
}
