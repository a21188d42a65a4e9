import { mergeSpans, type TextSpan, spansHold, spansLeft } from "../expand/spans.ts";
import { ELLIPSIS, head } from "../text/cut.ts";
import { PASSAGE_CHARS } from "./passages.ts";
import type { Query } from "./query.ts";
import { type Hit, phraseOffsets } from "./score.ts";
import { type Term, wordsOf } from "./terms.ts";

export interface ExcerptRequest {
  text: string;
  hit: Hit;
  query: Query;
  weights: Map<Term, number>;
  /** Offsets that were shown before. */
  shown: readonly TextSpan[];
}

interface Occurrence {
  offset: number;
  term: Term;
}

/** Terms this close together count as one place. */
const PLACE_CHARS = 80;
const MAX_PASSAGES = 6;
/** A further place is worth showing when it has this share of the best one's weight. */
const MIN_SHARE = 0.6;

/** The offsets where a text matches best, best first. */
export function bestPlaces({ text, hit, query, weights, shown }: ExcerptRequest): number[] {
  const isNew = (offset: number): boolean => !spansHold(shown, offset);
  const occurrences = hit.starts
    .filter((start) => spansLeft([start, start + PASSAGE_CHARS], shown).length > 0)
    .slice(0, MAX_PASSAGES + shown.length)
    .flatMap((start) => occurrencesIn(text, start, weights))
    .filter(({ offset }) => isNew(offset))
    .sort((a, b) => a.offset - b.offset);
  const places = occurrences.map(({ offset }, index) => ({ offset, weight: weightFrom(occurrences, index, weights) }));
  places.sort((a, b) => b.weight - a.weight);
  const least = MIN_SHARE * (places[0]?.weight ?? 0);
  const good = places.filter(({ weight }) => weight >= least).map(({ offset }) => offset);
  return [...phraseOffsets(hit, text, query).filter(isNew), ...good];
}

/** The lines around a place, or where lines are long, the words. It reaches at most `2 * reach` to either side. */
export function spanAround(text: string, offset: number, reach: number): TextSpan {
  const from = offset - reach;
  const to = offset + Math.floor(reach * 1.5);
  return [
    from <= 0 ? 0 : breakNear(text, from, from - reach),
    to >= text.length ? text.length : breakNear(text, to, offset + 2 * reach),
  ];
}

/** The spans of a text, with an ellipsis wherever something is left out. */
export function quoteSpans(text: string, spans: readonly TextSpan[]): string {
  const merged = mergeSpans(spans);
  const quotes = merged.map(([start, end]) => `${start > 0 ? ELLIPSIS : ""}${text.slice(start, end)}`);
  return quotes.join(" ") + ((merged.at(-1)?.[1] ?? 0) < text.length ? ELLIPSIS : "");
}

/** The first line break on the way from `from` to `limit`, else the first space, else `from`. */
export function breakNear(text: string, from: number, limit: number): number {
  const start = Math.max(0, Math.min(from, limit));
  const between = text.slice(start, Math.max(from, limit));
  for (const separator of ["\n", " ", "。"]) {
    const index = limit < from ? between.lastIndexOf(separator) : between.indexOf(separator);
    if (index >= 0) return start + index + 1;
  }
  return head(text, from).length;
}

function occurrencesIn(text: string, start: number, weights: Map<Term, number>): Occurrence[] {
  return wordsOf(text.slice(start, start + PASSAGE_CHARS)).flatMap(({ offset, whole, parts }) =>
    [...whole, ...parts].filter((term) => weights.has(term)).map((term) => ({ offset: start + offset, term })),
  );
}

/** The weight of the distinct terms in the place that starts at an occurrence. */
function weightFrom(occurrences: Occurrence[], first: number, weights: Map<Term, number>): number {
  const end = (occurrences[first]?.offset ?? 0) + PLACE_CHARS;
  const near = occurrences.slice(first, first + PLACE_CHARS).filter(({ offset }) => offset < end);
  return [...new Set(near.map(({ term }) => term))].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
}
