// A terminal's colours may stand anywhere, even inside a name or a secret, so the rules read the text without them.
import type { SecretSpan } from "./spans.ts";

/** As the byte itself, or as JSON, a script or `cat -v` spells it. */
export const TERMINAL_CODE: RegExp = /(?:\x1b|\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[)\[[\d;?]{0,40}[A-Za-z]/;
const ANY_CODE = new RegExp(TERMINAL_CODE.source, "g");

/** What `find` finds in the text as a terminal shows it, by its places in the text as it is. */
export function findBehindCodes(text: string, find: (shown: string) => SecretSpan[]): SecretSpan[] {
  // For each code, its place in the shown text, and the length of all codes up to and including it.
  const places: number[] = [];
  const hidden: number[] = [];
  const shown = text.replace(ANY_CODE, (code: string, at: number) => {
    const before = hidden.at(-1) ?? 0;
    places.push(at - before);
    hidden.push(before + code.length);
    return "";
  });
  const original = (at: number): number => {
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((places[middle] ?? 0) <= at) low = middle + 1;
      else high = middle;
    }
    return at + (hidden[low - 1] ?? 0);
  };
  return find(shown).map(({ start, end, kind }) => ({ start: original(start), end: original(end - 1) + 1, kind }));
}
