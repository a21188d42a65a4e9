import { ERASED_MARK } from "./fingerprint.ts";

/** Anything shorter would match by chance. */
const MIN_QUOTE = 6;

/** A title is often the start of the first message, so it may hold only a part of an erased text. */
export function scrubTitle(title: string, erased: string): string {
  const quote = title.replace(/(?:…|\.\.\.)$/, "").trimEnd();
  const text = erased.replace(/\s+/g, " ");
  if (quote.length >= MIN_QUOTE && text.includes(quote)) return ERASED_MARK;
  for (let start = 0; start <= quote.length - MIN_QUOTE; start++) {
    if (text.startsWith(quote.slice(start))) return quote.slice(0, start) + ERASED_MARK;
  }
  return title;
}
