import { oneLine } from "../text/cut.ts";

/** Longer than this is a blob or a log line, not something that a person said. */
const MAX_SENTENCE_CHARS = 500;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) (?=\S)|(?<=[。！？；])/u;
const LIST_MARK = /^(?:[-*•] |\d{1,2}[.)、] ?)/;
/** Quoted, tabular or printed by a program: a prompt, a comment, a diff, a `file:line` report. */
const NOT_PROSE =
  /^(?:[>|$❯#{}<+]|@@|\/[/*]|at \S+ \(|\S{1,200}:\d+[:)]|\d{4}-\d\d-\d\d|(?:npm )?\w{0,30}(?:error|exception|warn(?:ing)?|fatal|hint)\b[:! ])|[;{]$/i;
/** On a line of its own this is a person's label. Among others it is a log's prefix. */
const LOG_PREFIX = /^\[[^\]\n]{1,40}\] /;
/** A line that opens with several plain words, as a person's does and a program's rarely does. */
const PLAIN_WORDS = /^(?:(?:[\p{L}'’]{1,20},? ){3}\p{L}|\p{sc=Han}{2})/u;

/** The sentences that the writer of a message said themselves: not code, quotations or pasted output. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let fenced = false;
  const lines = text.split("\n");
  const isProse = (line: string): boolean =>
    line !== "" && !NOT_PROSE.test(line) && !(lines.length > 1 && LOG_PREFIX.test(line));
  for (const rawLine of lines) {
    const line = oneLine(rawLine).replace(LIST_MARK, "");
    if (line.startsWith("```")) fenced = !fenced;
    else if (!fenced && isProse(line)) sentences.push(...line.split(SENTENCE_END));
  }
  return sentences.map((sentence) => sentence.trim()).filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS);
}

/** A message without the terminal output pasted into it. Empty if the writer added no words of their own. */
export function ownWordsOf(text: string): string {
  const lines = text.split("\n");
  if (lines.length === 1 || !lines.some((line) => /^[$❯] /.test(line) || LOG_PREFIX.test(line))) return text;
  const own = [lines[0], lines.at(-1)].filter((line = "") => PLAIN_WORDS.test(line));
  return own.length === 0 ? "" : `${own[0] === lines[0] ? "" : "…"}${own.join(" … ")}`;
}

export function isQuestion(sentence: string): boolean {
  return /[?？]$|吗[。]?$/.test(sentence);
}

/**
 * One case-insensitive pattern out of several, so that each cue can have its own line and comment. A cue may not use
 * `\p`: with the Unicode flag as well, V8 matches `\b` many times more slowly.
 */
export function anyOf(...cues: RegExp[]): RegExp {
  return new RegExp(cues.map((cue) => cue.source).join("|"), "i");
}
