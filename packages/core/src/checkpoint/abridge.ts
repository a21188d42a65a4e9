// Shortening a message by whole sentences, so that what is left still reads as it was said.
import { cutMiddle, cutStart, cutText, ELLIPSIS } from "../text/cut.ts";
import { unwrapped, wordCount } from "./sentences.ts";
import { INSTRUCTS, LASTING_ORDER, ORDER } from "./wording.ts";

const CODE_BLOCK = /(?:^|\n) *```.*\n((?:(?! *```).*\n)*) *```$/gm;
const SHORT_CODE_LINES = 2;
const WEB_LINK = /\[([^\]\n]{1,200})\]\(https?:[^)\s]{1,300}\)/g;
const PIECE_END = /(?<=\n|[^\d][.!?] |[。！？])(?!\n)/;
const LIST_MARK = /^\s*(?:[-*•]|\d{1,2}[.)]) /;
/** In less room than this, a reply's start is worth more than its end. */
const KEEP_END_FROM_WORDS = 36;
/** The share of the room that goes to the start, and again to the end, before anything between them. */
const EDGE_SHARE = 1 / 3;
const MAX_WASTE = 0.6;
const HEADING_WORDS = 5;
const GAP = `${ELLIPSIS} `;

/** Whether a sentence from the middle of a message is worth keeping, given the one before it. */
type Matters = (piece: string, before: string) => boolean;

/** Keeps the start, the end, and between them an outline: the first sentence of each line that is not indented. */
export function abridgeReply(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const prose = withoutCode(text).replace(WEB_LINK, "$1");
  const leadsLine: Matters = (piece, before) => before.endsWith("\n") && !piece.startsWith(" ") && !leadsIn(piece);
  return abridge(prose, maxChars, isTight(text, maxChars) ? null : [leadsLine]);
}

/** A reply that the user has answered keeps its end in any room, since that is where it asks. */
export function abridgeProposal(text: string, maxChars: number): string {
  return isTight(text, maxChars) ? cutStart(text, maxChars) : abridgeReply(text, maxChars);
}

/** Keeps the start, the end, and between them what tells the agent how to work. */
export function abridgeRequest(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const says = (wording: RegExp) => (piece: string) => wording.test(piece.replace(LIST_MARK, "").trim());
  return abridge(withoutCode(text), maxChars, [LASTING_ORDER, ORDER, INSTRUCTS].map(says));
}

export function withoutLastSentence(text: string): string {
  const pieces = piecesOf(text);
  return pieces.length > 1 ? `${pieces.slice(0, -1).join("").trimEnd()} ${ELLIPSIS}` : text;
}

/** With no `preferences`, only the start is kept. */
function abridge(text: string, maxChars: number, preferences: Matters[] | null): string {
  if (text.length <= maxChars) return text;
  const pieces = piecesOf(unwrapped(text));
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
  take(forwards, isTight(text, maxChars) ? 2 * EDGE_SHARE : EDGE_SHARE);
  if (preferences) take(forwards.toReversed(), EDGE_SHARE);
  for (const matters of preferences ?? []) {
    for (const index of forwards) if (matters(pieces[index] ?? "", pieces[index - 1] ?? "")) take([index]);
  }
  take(forwards);
  // Sentences too long to choose among.
  if (!kept.has(0) || room > maxChars * MAX_WASTE)
    return (isTight(text, maxChars) ? cutText : cutMiddle)(text, maxChars);
  for (let index = pieces.length - 2; index > 0; index -= 1) {
    if (!kept.has(index + 1) && leadsIn(pieces[index] ?? "")) kept.delete(index);
  }
  return joined(pieces, kept).replace(/… … /g, GAP).replace(/\n… $/, " …").trim();
}

/** Sentences, and code blocks, which are kept or left out whole. */
function piecesOf(text: string): string[] {
  return text
    .split(/^( *```.*\n[^]*?^ *```$\n?)/m)
    .flatMap((part, index) => (index % 2 === 0 ? part.split(PIECE_END) : part))
    .filter((piece) => piece !== "");
}

/** A gap keeps a line break that fell in it, lest the end of one point be read as the end of another. */
function joined(pieces: string[], kept: Set<number>): string {
  let [text, gap] = ["", ""];
  for (const [index, piece] of pieces.entries()) {
    if (!kept.has(index)) gap += piece;
    else {
      const breaks = gap.includes("\n") && !text.endsWith("\n");
      const mark = !breaks ? GAP : gap.endsWith("\n") ? `${ELLIPSIS}\n` : `\n${GAP}`;
      text += (gap === "" ? "" : mark) + piece;
      gap = "";
    }
  }
  return gap === "" ? text : text + GAP;
}

function isTight(text: string, maxChars: number): boolean {
  return wordCount(text.slice(0, maxChars)) < KEEP_END_FROM_WORDS;
}

/** A heading, or a line that ends in a colon, says nothing without the lines after it. */
function leadsIn(piece: string): boolean {
  const isHeading = wordCount(piece) <= HEADING_WORDS && /[\p{L}*]\n$/u.test(piece) && !LIST_MARK.test(piece);
  return isHeading || /[:：]\**\s*$/.test(piece);
}

function withoutCode(text: string): string {
  return text.replace(CODE_BLOCK, (block, code: string) =>
    code.split("\n").length - 1 > SHORT_CODE_LINES ? ` (code${ELLIPSIS})` : block,
  );
}

/** A reply without the Markdown that costs tokens and says nothing: bold, rules, directives, and links to local files. */
export function withoutMarkup(reply: string): string {
  const plain = (prose: string): string =>
    prose
      .replace(/(?<![\w/*`])\*\*([^\s*/][^*\n]{0,300})\*\*(?![/*])/g, "$1")
      .replace(/\[([^\]\n]{1,200}\.\w[^\]\n]{0,20})\]\((?!\w+:\/\/)[^)\s]{1,300}\)/g, "$1")
      .replace(/^[|:\- ]{3,400}\n|^#{1,4} |^::[\w-]+\{.*\}$/gm, "")
      .replace(/\n{2,}/g, "\n");
  return reply
    .split(/(```[^]*?```)/)
    .map((part, index) => (index % 2 === 0 ? plain(part) : part))
    .join("");
}
