// Whether two sentences are about the same thing, which is how a later one puts an earlier one in doubt.
import { REJECTED } from "./wording.ts";

/** Words that say how a thing is asked for or decided, and not what the thing is. */
const FRAMING = new Set(
  `a about actually always an and any can change decided directory do don drop edit file files fine folder for forget from go i ignore in is it let
  last lift ll longer may must need never no not now of ok okay on please rule s said scratch should t that the this to touch
  use using we what with you ahora cambiar cambies de del el en la las los nunca puedes que tocar toques un una usar uses vale y ya`.split(
    /\s+/,
  ),
);
const CHINESE_FRAMING = /必须|不要|禁止|可以|现在|之前|规[则定]|取消|不用|决定|改用|使用|修改|我们|[的了请你用再]/g;
/** Hiragana are left out: they spell particles and endings, and so part the words of a Japanese sentence. */
const WORD = /\p{sc=Han}+|(?:(?![\p{sc=Han}\p{sc=Hiragana}])[\p{L}\p{N}])+/gu;

export type Topic = Set<string>;

export function topicOf(sentence: string): Topic {
  const words = sentence.toLowerCase().replace(CHINESE_FRAMING, " ").match(WORD) ?? [];
  return new Set(words.filter((word) => !FRAMING.has(word)).flatMap(termsOf));
}

/** Whether `whole` has all of `part`, which is not empty. */
export function holds(whole: Topic, part: Topic): boolean {
  return part.size > 0 && [...part].every((term) => whole.has(term));
}

/** Whether they have several terms in common, or `whole` has all of `part`. */
export function overlaps(whole: Topic, part: Topic): boolean {
  return holds(whole, part) || [...part].filter((term) => whole.has(term)).length > 1;
}

/** Whether `later` turns away from the very thing that `earlier` chose. */
export function turnsFrom(later: string, earlier: string): boolean {
  const rejected = REJECTED.exec(later)?.slice(1).join(" ");
  return rejected !== undefined && holds(topicOf(earlier.replace(REJECTED, " ")), topicOf(rejected));
}

function termsOf(word: string): string[] {
  if (!/^\p{sc=Han}/u.test(word)) return [word.length > 4 ? word.replace(/(?:ing|ed|ies|es|s|e|y)$/, "") : word];
  const characters = Array.from(word);
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => `${characters[index]}${next}`);
}
