// Which words of a text to mark for a query. They are the words that search itself would match, so "id" marks
// `user_id` but not "valid", and "running" marks "runs".
import { mergeSpans, type TextSpan } from "../expand/spans.ts";
import type { Query } from "./query.ts";
import { IDENTIFIER_PART, type Term, WORD, wordsOf } from "./terms.ts";

/** Gives the spans to mark in a piece of text, in order. */
export type Marker = (text: string) => TextSpan[];

type Holds = (terms?: Term[]) => boolean;

/** Matches this close together count as one place. */
const PLACE_CHARS = 120;
const PLACE_MARKS = 8;
const WORD_CHARACTERS = /^\w\w$/;

/** The marker for the pieces of `whole`. `cartTotal` marks "cart" and "total" only where it finds nothing itself. */
export function markerFor(query: Query, whole: string): Marker {
  const strict = markerOf(query, query.keys.filter((key) => key.length === 1).flat());
  return strict(whole).length > 0 ? strict : markerOf(query, query.keys.flat());
}

/** The offset at which the most of a query is found together. */
export function bestOffset(text: string, marker: Marker): number | undefined {
  const marks = marker(text).map(([start, end]) => ({ at: start, text: text.slice(start, end) }));
  return bestMark(marks, PLACE_CHARS)?.at;
}

/** Of marks in their order, the first that has the most distinct text within `reach` of it. */
export function bestMark<T extends { at: number; text: string }>(marks: readonly T[], reach: number): T | undefined {
  let best: { mark: T; chars: number } | undefined;
  for (const [index, mark] of marks.entries()) {
    const near = marks.slice(index, index + PLACE_MARKS).filter(({ at }) => at - mark.at <= reach);
    const chars = [...new Set(near.map(({ text }) => text.toLowerCase()))].join("").length;
    if (!best || chars > best.chars) best = { mark, chars };
  }
  return best?.mark;
}

function markerOf(query: Query, terms: Term[]): Marker {
  const wanted = new Set(terms);
  return (text) => mergeSpans([...phraseSpans(text, query.phrase), ...wordSpans(text, wanted)]);
}

function phraseSpans(text: string, phrase: RegExp): TextSpan[] {
  const splitsWord = (offset: number): boolean => WORD_CHARACTERS.test(text.charAt(offset - 1) + text.charAt(offset));
  return [...text.matchAll(new RegExp(phrase, "gi"))].map(spanOf).filter((span) => !span.some(splitsWord));
}

function wordSpans(text: string, wanted: ReadonlySet<Term>): TextSpan[] {
  const holds: Holds = (terms = []) => terms.some((term) => wanted.has(term));
  return [...text.matchAll(WORD)].flatMap(({ 0: written, 2: unspaced, index }) =>
    (unspaced ? inCharacters : inWord)(written, holds).map(([start, end]): TextSpan => [index + start, index + end]),
  );
}

function inWord(word: string, holds: Holds): TextSpan[] {
  const { whole, parts } = wordsOf(word)[0] ?? {};
  if (holds(whole)) return [[0, word.length]];
  if (!holds(parts)) return [];
  const matching = [...word.matchAll(IDENTIFIER_PART)].filter(([part]) => holds(wordsOf(part)[0]?.whole));
  // A hash is also found by its start, which is no part of an identifier.
  return matching.length > 0 ? matching.map(spanOf) : [[0, word.length]];
}

/** Text without spaces matches by pairs of characters, or by single ones. */
function inCharacters(run: string, holds: Holds): TextSpan[] {
  return wordsOf(run).flatMap(({ offset, whole, parts }, index, all): TextSpan[] => {
    const endAfter = (count: number): number => all[index + count]?.offset ?? run.length;
    if (holds(whole)) return [[offset, endAfter(2)]];
    return holds(parts) ? [[offset, endAfter(1)]] : [];
  });
}

function spanOf({ 0: written, index }: RegExpExecArray): TextSpan {
  return [index, index + written.length];
}
