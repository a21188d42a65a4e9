// How text becomes search terms. A change here changes what the index holds, so it needs a migration that resets it.
import { stem } from "porter2";
import { STOP_WORDS } from "./stop-words.ts";

/** A 32-bit hash of a word's normal form. Numbers keep the index small, and any text can be hashed. */
export type Term = number;

/** The terms of one word of a text. */
export interface Word {
  /** Each of these stands for the word by itself: its stem, a whole identifier, two characters of Chinese. */
  whole: Term[];
  /** These only hint at it: the parts of an identifier, single characters of Chinese. */
  parts: Term[];
}

export interface PlacedWord extends Word {
  offset: number;
}

/** Scripts that put no spaces between words, or that join particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ーｰﾞﾟ`;
const LETTER = String.raw`(?:\w|(?![\0-\x7f${UNSPACED}])[\p{L}\p{N}\p{M}])`;
/** A longer word, such as a line of base64, is taken in pieces. */
export const WORD: RegExp = new RegExp(String.raw`(${LETTER}{1,128})|([${UNSPACED}]+)|\p{Extended_Pictographic}`, "gu");
export const IDENTIFIER_PART: RegExp = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[^\p{Lu}_]+/gu;
const LATIN_ACCENT = /(?<=[a-z])\p{M}+/giu;
const HEX_ID = /^(?=.*\d)(?=.*[a-f])[0-9a-f]{8,}$/;
const SHORT_HASH_CHARS = 7;
const JOINERS = new Set([".", "/", "\\", "-", ":"]);

export function termOf(form: string): Term {
  let hash = 0x811c9dc5;
  for (let index = 0; index < form.length; index += 1) hash = Math.imul(hash ^ form.charCodeAt(index), 0x01000193);
  return hash | 0;
}

/**
 * The words of `text`, in order. Two words joined as in a path, a file's name or a version also make one word
 * together, so that `cart/total.ts` is found inside any longer path.
 */
export function wordsOf(text: string): PlacedWord[] {
  const words: PlacedWord[] = [];
  let previous = "";
  let previousEnd = -2;
  for (const { 0: written, 1: spaced, 2: unspaced, index: offset } of text.matchAll(WORD)) {
    if (unspaced) addCharacters(words, unspaced, offset);
    else words.push(placed(rememberedWord(written), offset));
    if (!spaced) continue;
    if (offset === previousEnd + 1 && JOINERS.has(text.charAt(previousEnd))) {
      words.push({ offset, whole: [termOf(`${previous}/${spaced}`.toLowerCase())], parts: [] });
    }
    previous = spaced;
    previousEnd = offset + spaced.length;
  }
  return words;
}

/** For each word of `text`, letters that its usual forms have in common, in lower case. */
export function rootsOf(text: string): string[] {
  return [...text.toLowerCase().matchAll(WORD)].flatMap(({ 0: word, 2: unspaced }) => {
    if (unspaced) return Array.from(word.matchAll(/(?=(..|^.$))/gu), ([, pair = word]) => pair);
    // The stemmer writes the ends of "hoping" and "happy" as "hope" and "happi".
    return STOP_WORDS.has(word) ? [] : [stem(word).replace(/(?<=.{3})[ei]$/, "")];
  });
}

function placed({ whole, parts }: Word, offset: number): PlacedWord {
  return { offset, whole, parts };
}

/** Such text is indexed as every pair of characters, and every single one for the queries that are no longer. */
function addCharacters(words: PlacedWord[], run: string, start: number): void {
  const characters = Array.from(run.normalize("NFKC"));
  let offset = start;
  for (const [index, character] of characters.entries()) {
    const next = characters[index + 1];
    if (characters.length === 1) words.push({ offset, whole: [termOf(character)], parts: [] });
    else words.push({ offset, whole: next ? [termOf(character + next)] : [], parts: [termOf(character)] });
    offset += character.length;
  }
}

/** Most words recur, and stemming them anew would be most of the cost of indexing. */
const remembered = new Map<string, Word>();
const MAX_REMEMBERED = 50_000;

function rememberedWord(written: string): Word {
  const known = remembered.get(written);
  if (known) return known;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const word = analyse(written);
  // A slice would keep the whole text that it was cut from in memory.
  remembered.set(Array.from(written).join(""), word);
  return word;
}

function analyse(written: string): Word {
  const plain = written.normalize("NFKD").replace(LATIN_ACCENT, "").normalize("NFC");
  const lower = plain.toLowerCase();
  if (HEX_ID.test(lower)) return { whole: stemmed(lower), parts: stemmed(lower.slice(0, SHORT_HASH_CHARS)) };
  const parts = plain.match(IDENTIFIER_PART) ?? [];
  return { whole: stemmed(plain), parts: parts[0] === plain ? [] : parts.flatMap(stemmed) };
}

function stemmed(word: string): Term[] {
  const lower = word.toLowerCase();
  return STOP_WORDS.has(lower) ? [] : [termOf(stem(lower))];
}
