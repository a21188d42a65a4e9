import { casual, GB, type ParsedResult } from "chrono-node/en";

const MAX_LENGTH = 80;
/** Spellings that the parser does not know, and the same in one that it does. */
const RESPELLINGS: [RegExp, string][] = [
  [/^(\d{4})(\d\d)(\d\d)/, "$1-$2-$3"],
  [/^(\d{4})年(\d\d?)月(\d\d?)日?/, "$1-$2-$3"],
  [/^(\d\d?)\.(\d\d?)\.(\d{4})/, "$3-$2-$1"],
  [/(?<=\d)[T_ ](\d\d)(\d\d)(\d\d)?(?=$|[Z+.-])/i, "T$1:$2:$3"],
  [/(?<=:\d\d):(?!\d)| \(.*\)$/, ""],
  [/(?<=:\d\d)[.,](\d{1,3})\d*/, ".$1"],
];
/** The parser would take the day for the month. */
const NO_SUCH_MONTH = /^\d{4}\D(?:1[3-9]|[23]\d)/;

export interface WrittenDate {
  time: Date;
  /** It names its year, month and day, where `monday` or `14:00` depend on when they are read. */
  isAbsolute: boolean;
}

/** A text that is one date or time as people write it. Without a zone it is local, and a day starts at midnight. */
export function readDate(written: string, now: Date): WrittenDate | "ambiguous" | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const text = RESPELLINGS.reduce((all, [spelling, known]) => all.replace(spelling, known), written.trim());
  if (NO_SUCH_MONTH.test(text)) return undefined;
  const [monthFirst, dayFirst] = [casual, GB].map((parser) => parser.parse(text, now).find((one) => one.text === text));
  if (!monthFirst || monthFirst.end) return undefined;
  const time = startOf(monthFirst);
  if (dayFirst && startOf(dayFirst).getTime() !== time.getTime()) return "ambiguous";
  return { time, isAbsolute: /\d{4}/.test(text) && monthFirst.start.isCertain("day") };
}

function startOf({ start }: ParsedResult): Date {
  const time = start.date();
  if (!start.isCertain("hour")) time.setHours(0, 0, 0, 0);
  return time;
}
