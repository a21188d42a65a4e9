import { ContinuityError } from "@agent-continuity/core/errors";
import { readDate } from "@agent-continuity/core/text/date";

const UNIT_MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };
const SPAN = /^(\d{1,4}) ?([mhdw])$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*$/i;

/** The past moment that a user means by a date, a time, `yesterday` or a span such as `3d`, as ISO 8601. */
export function parseWhen(text: string, label: string, now: Date = new Date()): string {
  const [, count, unit = ""] = SPAN.exec(text) ?? [];
  if (count) return new Date(now.getTime() - Number(count) * (UNIT_MINUTES[unit] ?? 0) * 60_000).toISOString();

  const date = readDate(text, now);
  const refuse = (reason: string) =>
    new ContinuityError("invalid_input", `${label} ${JSON.stringify(text)} ${reason}.`, {
      hint: "Write it like 2026-03-25, 2026-03-25T14:00, yesterday, monday, 12h or 3d.",
    });
  if (date === undefined) throw refuse("is no date, time or span");
  if (date === "ambiguous") throw refuse("could have its day or its month first");
  const { time, isAbsolute } = date;
  if (time <= now || isAbsolute) return time.toISOString();

  // The parser takes the nearest such day or time, which may lie ahead.
  if (WEEKDAY.test(text)) time.setDate(time.getDate() - 7);
  else if (time.toDateString() === now.toDateString()) time.setDate(time.getDate() - 1);
  else if (/\d/.test(text)) time.setFullYear(time.getFullYear() - 1);
  else throw refuse("is in the future");
  return time.toISOString();
}
