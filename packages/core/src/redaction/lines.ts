// Lines as tools print them: perhaps escaped as JSON, perhaps behind a line number or a diff's sign.
import { matchesAt } from "./spans.ts";

// The sources of patterns.
export const LINE_BREAK: string = String.raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)`;
export const TAB: string = String.raw`(?:\t|\\{1,4}t)`;
/** What `cat -n`, `grep -n`, a diff or an agent's file reader puts before a line. */
export const GUTTER: string = String.raw`(?: {0,8}\d{1,7}(?:→|${TAB}|[:|])|[+-](?!-))?`;
export const INDENT: string = `(?: |${TAB}){0,200}`;
/** White space that may go on to the next line. */
export const GAP: string = `${INDENT}(?:${LINE_BREAK}${GUTTER}${INDENT})?`;

const LINE_START = new RegExp(
  String.raw`(?<=(?:^|\n|\\n)(?:[\w./-]{1,120}:(?:\d{1,7}:)?|${GUTTER})${INDENT}(?:export |- |# ?)?)`,
  "y",
);
/** The last line of an escaped text ends with its string. */
const LINE_END = new RegExp(String.raw`[ \t]{0,200}(?:$|\r|${LINE_BREAK}|(?<=[ \t])#|\\{0,7}"(?:$|[,}\]]))`, "y");

/** Whether only indentation, a gutter or `export` stands before `at`. */
export function startsLine(text: string, at: number): boolean {
  return matchesAt(LINE_START, text, at);
}

/** Whether only white space or a comment stands after `at`. */
export function endsLine(text: string, at: number): boolean {
  return matchesAt(LINE_END, text, at);
}

export interface Line {
  /** Where its content starts, after any gutter. */
  start: number;
  content: string;
  /** Where the next line starts. */
  next: number;
}

const MAX_LINE_CHARS = 4096;
const NEXT_BREAK = new RegExp(LINE_BREAK);
const LEADING_GUTTER = new RegExp(`^${GUTTER}`);

/** The lines from `start` on, up to a blank or an overlong one. */
export function* linesFrom(text: string, start: number): Generator<Line> {
  let isNumbered: boolean | undefined;
  for (let at = start; at < text.length;) {
    const ahead = text.slice(at, at + MAX_LINE_CHARS);
    const lineBreak = NEXT_BREAK.exec(ahead);
    if (!lineBreak && ahead.length === MAX_LINE_CHARS) return;
    const line = ahead.slice(0, lineBreak?.index);
    if (line.trim() === "") return;
    const [lead = ""] = LEADING_GUTTER.exec(line) ?? [];
    // Below a line without a number, one is a row's first cell.
    isNumbered ??= lead.length > 1;
    const gutter = isNumbered || lead.length === 1 ? lead.length : 0;
    const next = at + line.length + (lineBreak?.[0].length ?? 0);
    yield { start: at + gutter, content: line.slice(gutter), next };
    at = next;
  }
}
