import { oneLine } from "../text/cut.ts";

/** Longer than this is a blob or a log line, not something that a person said. */
const MAX_SENTENCE_CHARS = 500;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) (?=\S)|(?<=[。！？])/u;
const LIST_MARK = /^(?:[-*•] |\d{1,2}[.)、] ?)/;
/** A long line that stops in mid-sentence was wrapped by a terminal or an editor. */
const WRAP = /\n(?<=[^\n]{60}[^\n.!?:;。] ?\n)(?: {0,8}(?=\p{Ll})| {1,8}(?=[\p{L}`("]))/gu;
/** Quoted, tabular or printed by a program: a prompt, a comment, a diff, a `file:line` report. */
const NOT_PROSE =
  /^(?:[>|$❯#{}<+[]|@@|\/[/*]|at \S+ \(|\S{1,200}:\d+[:)]|\d+:\d+ |\d{4}-\d\d-\d\d)|^.{0,30}(?:error|exception|warning|fatal|hint)\]?:|[;{]$/i;

const IDEOGRAPH = /\p{sc=Han}/gu;
const SYLLABLE = /[\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}]/gu;
const UNSPACED = new RegExp(`${IDEOGRAPH.source}|${SYLLABLE.source}`, "gu");

/** The sentences that the writer of a message said themselves: not code, quotations or pasted output. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let fenced = false;
  for (const rawLine of unwrapped(text).split("\n")) {
    const line = oneLine(rawLine).replace(LIST_MARK, "");
    if (line.startsWith("```")) fenced = !fenced;
    else if (!fenced && line !== "" && !NOT_PROSE.test(line)) sentences.push(...line.split(SENTENCE_END));
  }
  return sentences.map((sentence) => sentence.trim()).filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS);
}

export function unwrapped(text: string): string {
  return text.replace(WRAP, " ");
}

/** About how many words a text has. Where there are no spaces, a word is some two ideographs or three syllables. */
export function wordCount(text: string): number {
  const spaced = text.replace(UNSPACED, " ").match(/[\p{L}\p{N}]\S*/gu);
  return (spaced?.length ?? 0) + (text.match(IDEOGRAPH)?.length ?? 0) / 2 + (text.match(SYLLABLE)?.length ?? 0) / 3;
}
