import { type TextSpan, spansOf } from "./spans.ts";

/** A branch as it was when a chain of packets began. */
export interface CursorPlace {
  session_id: string;
  branch_id: string;
  head: number;
}

/** What a chain of packets has shown. It holds numbers only, so an erasure leaves nothing behind in it. */
export interface CursorState extends CursorPlace {
  /** The positions of the events that were shown whole. */
  shown: TextSpan[];
  /** For an event that was shown in part: by its position, the offsets shown of its text. */
  excerpts: Record<number, TextSpan[]>;
  /** An event that was opened and did not fit. The next packet goes on with it. */
  unfinished: number | null;
}

/** The tokenizer takes digits three at a time, so every id costs the same. These hold almost 70 bits. */
const ID_DIGITS = 21;

export function cursorIdFromHex(hex: string): string {
  const number = BigInt(`0x${hex}`) % 10n ** BigInt(ID_DIGITS);
  return `cur_${number.toString().padStart(ID_DIGITS, "0")}`;
}

/** Stands in for the id while a packet is fitted to its budget. */
export const CURSOR_PLACEHOLDER: string = cursorIdFromHex("0");

export function startCursor(place: CursorPlace, shownPositions: readonly number[] = []): CursorState {
  const { session_id, branch_id, head } = place;
  return { session_id, branch_id, head, shown: spansOf(shownPositions), excerpts: {}, unfinished: null };
}
