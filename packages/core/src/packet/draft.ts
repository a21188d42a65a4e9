import { type Budget, utf8Length } from "../tokens/budget.ts";
import { countTokens } from "../tokens/count.ts";
import type { Contents, Entry, Items, Layout, Part } from "./parts.ts";
import { saysAllOf } from "./repeats.ts";
import { positionOf } from "./selection.ts";
import { lengthOf, shorten } from "./shorten.ts";

/** Room for a part's first `count` entries: at most `each` tokens for one, and `total` for the part. */
export interface Allowance {
  count?: number;
  each?: number;
  total?: number;
}

export interface Placed<P extends Part = Part> {
  part: P;
  entry: Entry<P>;
  /** The entry's item, perhaps cut. */
  item: Items[P];
  cost: number;
}

/** Fewer characters than this say nothing. */
const MIN_CHARS = 24;
/** Generous, so that the first guess at a cut is rarely too short. */
const CHARS_PER_TOKEN = 6;
/** Cutting an item again is not worth fewer new tokens than this. */
const MIN_GROWTH = 6;

/** A packet being filled. It adds up the costs of single items, which comes within a few tokens of the whole. */
export class Draft {
  /** The entries that were left out because another one says the same. */
  readonly repeats: Set<Entry> = new Set();
  private readonly contents: Contents;
  private readonly layout: Layout;
  private readonly bytesPerToken: number;
  private readonly placed = new Map<Entry, Placed>();
  private readonly byPosition = new Map<number, Set<Entry>>();
  private readonly frames = new Set<string>();
  private left: number;

  constructor(contents: Contents, layout: Layout, budget: Budget, reserved: string) {
    this.contents = contents;
    this.layout = layout;
    this.bytesPerToken = (budget.bytes ?? Infinity) / budget.tokens;
    this.left = budget.tokens - this.costOf(reserved);
  }

  /** Adds a part's entries in order of need, or lengthens those already in, until one does not fit. */
  offer<P extends Part>(part: P, { count = Infinity, each = Infinity, total = Infinity }: Allowance): void {
    let room =
      total - [...this.placed.values()].reduce((sum, placed) => sum + (placed.part === part ? placed.cost : 0), 0);
    for (const entry of this.contents[part].slice(0, count)) {
      const old = this.placed.get(entry);
      if (!old && this.isRepeat(part, entry)) this.repeats.add(entry);
      if (old?.item === entry.item || this.repeats.has(entry)) continue;
      const frames = this.layout.framesOf(part, entry.item).filter((frame) => !this.frames.has(frame));
      const framing = frames.reduce((sum, frame) => sum + this.costOf(frame), 0);
      const paid = old?.cost ?? 0;
      const limit = Math.min(each, paid + Math.min(room, this.left - framing));
      if (old && limit < paid + MIN_GROWTH) continue;
      const placed = this.fit(part, entry, limit);
      if (!placed && !old) return;
      if (!placed || placed.cost < paid) continue;

      for (const frame of frames) this.frames.add(frame);
      this.left -= framing + placed.cost - paid;
      room -= framing + placed.cost - paid;
      this.placed.set(entry, placed);
      this.dropRepeatsOf(placed);
      this.entriesAt(entry.item).add(entry);
    }
  }

  /** What is in, the most needed first. */
  entries(): Placed[] {
    return [...this.placed.values()];
  }

  private fit<P extends Part>(part: P, entry: Entry<P>, limit: number): Placed<P> | null {
    const length = lengthOf(part, entry.item);
    let chars = Math.min(length, Math.floor(limit * CHARS_PER_TOKEN));
    while (limit > 0 && (chars === length || chars >= MIN_CHARS)) {
      const item = shorten(part, entry.item, chars);
      const cost = this.costOf(this.layout.printItem(part, item));
      if (cost <= limit) return { part, entry, item, cost };
      const used = lengthOf(part, item);
      chars = Math.min(chars - 1, Math.floor((used * limit) / cost) - 2);
    }
    return null;
  }

  private isRepeat(part: Part, { item }: Entry): boolean {
    return this.placedWith(item).some((placed) => saysAllOf(placed, { part, item }, this.layout));
  }

  private dropRepeatsOf(holder: Placed): void {
    for (const placed of this.placedWith(holder.item)) {
      if (!saysAllOf(holder, placed, this.layout)) continue;
      this.placed.delete(placed.entry);
      this.repeats.add(placed.entry);
      this.left += placed.cost;
    }
  }

  /** What is in from the same event as `item`. */
  private placedWith(item: Items[Part]): Placed[] {
    return [...this.entriesAt(item)].flatMap((entry) => this.placed.get(entry) ?? []);
  }

  private entriesAt(item: Items[Part]): Set<Entry> {
    const entries = this.byPosition.get(positionOf(item)) ?? new Set();
    this.byPosition.set(positionOf(item), entries);
    return entries;
  }

  /** Under a bound in bytes, an item costs whichever is the larger share of its bound. */
  private costOf(printed: string): number {
    const tokens = countTokens(printed);
    return this.bytesPerToken === Infinity ? tokens : Math.max(tokens, utf8Length(printed) / this.bytesPerToken);
  }
}
