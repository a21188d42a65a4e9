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

/** A message that starts with pasted output reports something, and asks for nothing new. */
export function opensWithOutput(text: string): boolean {
  return (/^[$❯] /.test(text) || LOG_PREFIX.test(text)) && text.includes("\n");
}

export function isQuestion(sentence: string): boolean {
  return /[?？]$|吗[。]?$/.test(sentence);
}

/** One case-insensitive pattern out of several, so that each cue can have its own line and comment. */
export function anyOf(...cues: RegExp[]): RegExp {
  return new RegExp(cues.map((cue) => cue.source).join("|"), "iu");
}
