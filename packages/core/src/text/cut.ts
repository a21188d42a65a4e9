export const ELLIPSIS = "…";

/** Where a cut may fall, best first: a line's end or a sentence's, a clause's, a word's. */
const BREAKS = [/\n|[.!?](?=\s)|[。！？]/g, /[,;:](?=\s)|[，；：、]/g, /\s/g];
/** A break is worth giving up this share of the room for, and no more. */
const MAX_WASTE = 0.3;

/** The start of `text` in at most `maxChars`, cut at the best break near the end, and marked if it was cut. */
export function cutText(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const room = head(text, maxChars - ELLIPSIS.length);
  return `${room.slice(0, lastBreak(room)).trimEnd()}${ELLIPSIS}`;
}

/** The end of `text` in at most `maxChars`, from the best break near the cut. */
export function cutStart(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const room = tail(text, maxChars - ELLIPSIS.length);
  return `${ELLIPSIS}${room.slice(firstBreak(room)).trimStart()}`;
}

/** The start and the end of `text` in at most `maxChars`, since a long message often ends with its point. */
export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const room = tail(text, Math.floor(maxChars / 3));
  const end = room.slice(firstBreak(room)).trimStart();
  return `${cutText(text, maxChars - end.length - 1)} ${end}`;
}

/** The first `chars` UTF-16 units, or one fewer where that would split a character. */
export function head(text: string, chars: number): string {
  const end = Math.max(0, chars);
  return text.slice(0, splitsCharacter(text, end) ? end - 1 : end);
}

/** The last `chars` UTF-16 units, or one fewer where that would split a character. */
export function tail(text: string, chars: number): string {
  const start = Math.max(0, text.length - chars);
  return text.slice(splitsCharacter(text, start) ? start + 1 : start);
}

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

function splitsCharacter(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

function lastBreak(room: string): number {
  const from = Math.floor(room.length * (1 - MAX_WASTE));
  for (const pattern of BREAKS) {
    const last = [...room.slice(from).matchAll(pattern)].at(-1);
    if (last) return from + last.index + 1;
  }
  return room.length;
}

function firstBreak(room: string): number {
  const start = room.slice(0, Math.ceil(room.length * 2 * MAX_WASTE));
  for (const pattern of BREAKS) {
    const index = start.search(pattern);
    if (index >= 0) return index + 1;
  }
  return 0;
}
