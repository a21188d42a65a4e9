import type { LogEvent } from "../events/event.ts";
import { breakNear } from "../search/excerpt.ts";
import { fitsBudget, largestFitting } from "../tokens/budget.ts";
import { countTokens } from "../tokens/count.ts";
import type { PacketFormat } from "../wire/budget.ts";
import { CURSOR_PLACEHOLDER } from "./cursor.ts";
import { authorOf, charsOf, describeItem, describeItems, type Item, timeAfter } from "./items.ts";
import { type Expansion, printExpansion, printItem } from "./print.ts";
import type { TextSpan } from "./spans.ts";

export interface PageSize {
  budget_tokens: number;
  format: PacketFormat;
}

/** Only padding packs more characters than this into a token, so a longer item is not worth counting. */
const MAX_CHARS_PER_TOKEN = 8;
/** For tokens that merge differently once items stand side by side. */
const MARGIN_TOKENS = 4;
const SMALLEST_ITEM_TOKENS = 10;

/** A packet being filled, most wanted item first. Items are costed one by one, and `finish` counts the whole. */
export class Page {
  readonly #size: PageSize;
  readonly #items: Item[] = [];
  readonly #notes: string[] = [];
  #roomTokens: number;

  constructor(size: PageSize) {
    this.#size = size;
    const frame = printExpansion({ items: [""], notes: [""] }, CURSOR_PLACEHOLDER, size.format);
    this.#roomTokens = size.budget_tokens - countTokens(frame) - MARGIN_TOKENS;
  }

  get budgetTokens(): number {
    return this.#size.budget_tokens;
  }

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  get isFull(): boolean {
    return !this.hasRoomFor(SMALLEST_ITEM_TOKENS);
  }

  hasRoomFor(tokens: number): boolean {
    return this.#roomTokens >= tokens;
  }

  /** Notes come before the items that they leave room for. */
  note(sentence: string): void {
    this.#notes.push(sentence);
    this.#roomTokens -= countTokens(` ${sentence}`);
  }

  /** Adds the item if it fits in the room that is left, and in `maxTokens`. */
  add(item: Item, maxTokens = Infinity): boolean {
    const limit = Math.min(maxTokens, this.#roomTokens);
    if (charsOf(item) > limit * MAX_CHARS_PER_TOKEN) return false;
    const cost = this.#cost(item);
    if (cost > limit) return false;
    this.#items.push(item);
    this.#roomTokens -= cost;
    return true;
  }

  /** Adds as much of the item's start as fits. */
  addStart(item: Item, maxTokens = Infinity): boolean {
    const limit = Math.min(maxTokens, this.#roomTokens);
    let chars = Math.min(charsOf(item), limit * MAX_CHARS_PER_TOKEN);
    do {
      const start = firstChars(item, chars);
      if (start.spans.length === 0 && item.spans.length > 0) return false;
      if (this.add(start, limit)) return true;
      chars = Math.min(chars - 1, Math.floor((chars * limit) / this.#cost(start)));
    } while (chars > 0);
    return false;
  }

  finish(): { items: Item[]; expansion: Expansion } {
    const { budget_tokens, format } = this.#size;
    const first = (count: number): Expansion => ({
      items: describeItems(this.#items.slice(0, count)),
      notes: this.#notes,
    });
    const count = largestFitting(this.#items.length, (tried) =>
      fitsBudget(printExpansion(first(tried), CURSOR_PLACEHOLDER, format), { tokens: budget_tokens }),
    );
    return { items: this.#items.slice(0, count), expansion: first(count) };
  }

  #cost(item: Item): number {
    const { event } = item;
    const [before, after] = this.#around(event);
    // It may spare the next item a part of its time.
    const saved = after ? countTokens(timeAfter(before, after)) - countTokens(timeAfter(event, after)) : 0;
    const time = timeAfter(before, event);
    const author = this.#items.some((other) => other.event.author !== event.author) ? authorOf(event) : "";
    return countTokens(printItem(describeItem(item, time, author), this.#size.format)) - saved;
  }

  /** The events on the page that would stand just before and just after this one. */
  #around({ position }: LogEvent): [LogEvent | undefined, LogEvent | undefined] {
    let before: LogEvent | undefined;
    let after: LogEvent | undefined;
    for (const { event } of this.#items) {
      if (event.position < position && event.position > (before?.position ?? 0)) before = event;
      if (event.position > position && event.position < (after?.position ?? Infinity)) after = event;
    }
    return [before, after];
  }
}

/** The item cut to at most `chars`, at the end of a line or a word where one is near. */
function firstChars(item: Item, chars: number): Item {
  const spans: TextSpan[] = [];
  let left = chars;
  for (const [start, end] of item.spans) {
    const fits = end - start <= left;
    const cut = fits ? end : breakNear(item.text, start + left, start + Math.floor(left * 0.8));
    if (cut > start) spans.push([start, cut]);
    if (!fits) break;
    left -= end - start;
  }
  return { ...item, spans };
}
