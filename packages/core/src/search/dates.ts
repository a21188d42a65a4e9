// An event's date is indexed as terms, so a date named in a query is ranked like any word of it.
import { type Term, termOf } from "./terms.ts";

export interface NamedDate {
  year?: number | undefined;
  month: number;
  day?: number | undefined;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `(?<month>${MONTHS.flatMap((month) => [month, month.slice(0, 3)]).join("|")}|sept)\\b\\.?`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?<year>\d{4})\b`;

/** Fullest first. A month's name alone needs a preposition, since "may" and "march" are also verbs. */
const DATE_FORMS = [
  String.raw`\b(?<year>\d{4})[-/](?<month>\d{1,2})(?:[-/](?<day>\d{1,2}))?(?!\d)`,
  String.raw`(?:(?<year>\d{4})\s?年\s?)?(?<month>\d{1,2})\s?月(?:\s?(?<day>\d{1,2})\s?[日号])?`,
  String.raw`\b${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH} ${DAY}(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH},? ${YEAR}`,
  String.raw`\b(?:in|of|during|since|last|early|late|mid)[ -]${MONTH}`,
].map((form) => new RegExp(form, "gi"));

export function datesNamedIn(query: string): NamedDate[] {
  const dates: NamedDate[] = [];
  let rest = query.normalize("NFKC");
  for (const form of DATE_FORMS) {
    for (const { groups = {} } of rest.matchAll(form)) {
      const { year, month = "", day } = groups;
      dates.push({ year: numberOf(year), month: monthNumber(month), day: numberOf(day) });
    }
    rest = rest.replace(form, " ");
  }
  return dates.filter(({ month }) => month >= 1 && month <= MONTHS.length);
}

/** The date of a timestamp, in UTC. */
export function dateOf(at: string): NamedDate {
  const date = new Date(at);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** A term each for the month, and for the day and the year where they are known. */
export function dateTerms({ year, month, day }: NamedDate): Term[] {
  const forms = [`month ${month}`];
  if (day !== undefined) forms.push(`day ${month} ${day}`);
  if (year !== undefined) forms.push(`year ${year}`);
  return forms.map(termOf);
}

function numberOf(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits);
}

function monthNumber(written: string): number {
  return Number(written) || MONTHS.findIndex((month) => month.startsWith(written.toLowerCase())) + 1;
}
