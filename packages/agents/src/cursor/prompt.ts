import { withoutElements } from "../transcript/content.ts";
import { isoTime } from "../transcript/time.ts";

const [OPENING, CLOSING] = ["<user_query>", "</user_query>"];
/** Such as `Monday, Aug 24, 2026, 3:01 PM (UTC-5)`. */
const STAMP = /<timestamp>(?:\w+, )?([^<(]{1,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)<\/timestamp>/;

/** The person's own words, without the files, rules and notices that Cursor puts around them. */
export function typedText(text: string): string {
  const [start, end] = [text.indexOf(OPENING), text.lastIndexOf(CLOSING)];
  if (start >= 0 && end > start) return text.slice(start + OPENING.length, end).trim();
  const isAllMarkup = text.trimStart().startsWith("<") && withoutElements(text, () => true) === "";
  return isAllMarkup ? "" : text.trim();
}

/** The minute in which a prompt was sent. */
export function sentAt(text: string): string | undefined {
  const [, time, sign = "+", hours = "0", minutes = "00"] = STAMP.exec(text.split(OPENING, 1)[0] ?? "") ?? [];
  return time && isoTime(Date.parse(`${time} GMT${sign}${hours.padStart(2, "0")}${minutes}`));
}
