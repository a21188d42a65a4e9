// Shortening a message by whole sentences, so that what is left still reads as it was said.
import { cutMiddle, cutText, ELLIPSIS } from "../text/cut.ts";
import { unwrapped } from "./sentences.ts";
import { INSTRUCTS, LASTING_ORDER, ORDER } from "./wording.ts";

/** A fenced block of more than two lines. */
const LONG_CODE = /^ *```.*\n(?:(?! *```).*\n){3,}? *```$|(^ *```.*\n(?:(?! *```).*\n)*? *```$)/gm;
const WEB_LINK = /\[([^\]\n]{1,200})\]\(https?:[^)\s]{1,300}\)/g;
const PIECE_END = /(?<=\n|[^\d][.!?] |[。！？])(?!\n)/;
const LIST_MARK = /^\s*(?:[-*•]|\d{1,2}[.)]) /;
/** In less room than this, a message's start is worth more than its end. */
const KEEP_END_FROM_CHARS = 240;
const GAP = `${ELLIPSIS} `;

/** Whether a sentence from the middle of a message is worth keeping, given the one before it. */
type Matters = (piece: string, before: string) => boolean;

/** Keeps the start, the end, and between them an outline: the first sentence of each line that is not indented. */
export function abridgeReply(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const prose = withoutCode(text).replace(WEB_LINK, "$1");
  if (maxChars < KEEP_END_FROM_CHARS) return cutText(prose, maxChars);
  return abridge(prose, maxChars, 0.45, [(piece, before) => before.endsWith("\n") && !piece.startsWith(" ")]);
}

/** Keeps the start, the end, and between them what tells the agent how to work. */
export function abridgeRequest(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const says = (wording: RegExp) => (piece: string) => wording.test(piece.replace(LIST_MARK, "").trim());
  return abridge(withoutCode(text), maxChars, 0.3, [LASTING_ORDER, ORDER, INSTRUCTS].map(says));
}

function withoutCode(text: string): string {
  return text.replace(LONG_CODE, (_, short?: string) => short ?? `(code${ELLIPSIS})`);
}

function abridge(text: string, maxChars: number, startShare: number, preferences: Matters[]): string {
  if (text.length <= maxChars) return text;
  const pieces = unwrapped(text).split(PIECE_END);
  const forwards = pieces.map((_, index) => index);
  const kept = new Set<number>();
  let room = maxChars - GAP.length;
  const take = (indexes: number[], share = 1): void => {
    const floor = room - maxChars * share;
    for (const index of indexes.filter((each) => !kept.has(each))) {
      const cost = (pieces[index]?.length ?? 0) + (kept.has(index - 1) || kept.has(index + 1) ? 0 : GAP.length);
      if (cost > room || room <= floor) return;
      kept.add(index);
      room -= cost;
    }
  };
  take(forwards, startShare);
  take(forwards.toReversed(), 0.12);
  for (const matters of preferences) {
    for (const index of forwards) if (matters(pieces[index] ?? "", pieces[index - 1] ?? "")) take([index]);
  }
  take(forwards);
  // Sentences too long to choose among.
  if (!kept.has(0) || room > maxChars / 2)
    return (maxChars < KEEP_END_FROM_CHARS ? cutText : cutMiddle)(text, maxChars);
  return pieces
    .map((piece, index) => (kept.has(index) ? piece : kept.has(index - 1) ? GAP : ""))
    .join("")
    .replace(/\n… $/, " …")
    .trim();
}

/** A reply without the Markdown that costs tokens and says nothing: bold, table rules, and links to local files. */
export function withoutMarkup(reply: string): string {
  const plain = (prose: string): string =>
    prose
      .replace(/(?<![\w/*`])\*\*([^\s*/][^*\n]{0,300})\*\*(?![/*])/g, "$1")
      .replace(/\[([^\]\n]{1,200}\.\w[^\]\n]{0,20})\]\((?!\w+:\/\/)[^)\s]{1,300}\)/g, "$1")
      .replace(/^[|:\- ]{3,400}\n|^#{1,4} /gm, "")
      .replace(/\n{2,}/g, "\n");
  return reply
    .split(/(```[^]*?```)/)
    .map((part, index) => (index % 2 === 0 ? plain(part) : part))
    .join("");
}
