import type { LogEvent } from "../events/event.ts";
import { dateOf, dateTerms } from "./dates.ts";
import { eventText } from "./event-text.ts";
import { kindsOf, kindTerm } from "./kinds.ts";
import { type Term, wordsOf } from "./terms.ts";

/** What is indexed and ranked: a short event, or a stretch of a long one. */
export interface Passage {
  position: number;
  /** Its offset in the event's text. */
  start: number;
  /** In words. */
  length: number;
  /** In the order of the text and with repeats, then those of the event's date and kinds. */
  terms: Term[];
}

export const PASSAGE_CHARS = 2000;
/** Passages overlap by more than the longest word, so that every word is whole in one of them. */
const OVERLAP_CHARS = 130;
/** Further repeats would hardly change a score. */
const MAX_REPEATS = 3;

export function passagesOf(event: LogEvent, isWanted: (text: string) => boolean = () => true): Passage[] {
  const text = eventText(event);
  const passages: Passage[] = [];
  for (let start = 0; start < text.length; start += PASSAGE_CHARS - OVERLAP_CHARS) {
    const stretch = text.slice(start, start + PASSAGE_CHARS);
    if (isWanted(stretch)) {
      const { length, terms } = termsOf(stretch);
      terms.push(...dateTerms(dateOf(event.at)), ...kindsOf(event, stretch).map(kindTerm));
      passages.push({ position: event.position, start, length, terms });
    }
    if (start + PASSAGE_CHARS >= text.length) break;
  }
  return passages;
}

function termsOf(text: string): Pick<Passage, "length" | "terms"> {
  const terms: Term[] = [];
  const repeats = new Map<Term, number>();
  const add = (term: Term): void => {
    const count = repeats.get(term) ?? 0;
    if (count < MAX_REPEATS) terms.push(term);
    repeats.set(term, count + 1);
  };
  let length = 0;
  for (const { whole, parts } of wordsOf(text)) {
    length += whole.length;
    whole.forEach(add);
    parts.forEach(add);
  }
  return { length, terms };
}
