import { oneLine } from "../text/cut.ts";
import { type Budget, utf8Length } from "../tokens/budget.ts";
import { countTokens } from "../tokens/count.ts";
import type { Contents, PacketEntry, Group } from "./entries.ts";
import type { Items, Part } from "./items.ts";
import { describePart } from "./parts.ts";
import type { Layout } from "./selection.ts";

/** Room for the first `count` entries of a part, or of a group in it: `each` tokens for one, and `total` for all. */
export interface Allowance {
  group?: Group;
  count?: number;
  each?: number;
  total?: number;
  /** With this, `each` fades as the part fills, down to `least`: the further back, the briefer. Gists are used. */
  least?: number;
  /** Tokens of the budget to keep back for later offers. */
  leave?: number;
}

export interface Placed<P extends Part = Part> {
  part: P;
  entry: PacketEntry<P>;
  /** The entry's item, perhaps cut. */
  item: Items[P];
  cost: number;
}

/** A cut shorter than either of these says nothing. */
const MIN_TOKENS = 12;
const MIN_CHARS = 8;
/** Generous, so that the first guess at a cut is rarely too short. */
const CHARS_PER_TOKEN = 6;
/** Cutting an item again is not worth fewer new tokens than this. */
const MIN_GROWTH = 6;
/** What each token of an entry takes off the room for the next. */
const FADE = 0.3;

/** For each part, the parts that need not say again what it has quoted from the same message. */
const MAKES_SPARE: Partial<Record<Part, Part[]>> = {
  recent: ["earlier_requests", "decisions", "lessons"],
  earlier_requests: ["decisions"],
  goal: ["decisions"],
  latest_request: ["decisions"],
  in_reply_to: ["decisions", "lessons"],
  latest_reply: ["decisions", "lessons"],
  lessons: ["decisions"],
  rules: ["earlier_requests"],
  earlier_rules: ["earlier_requests"],
};

/** A packet being filled. It adds up the costs of single items, which comes within a few tokens of the whole. */
export class Draft {
  private readonly contents: Contents;
  private readonly layout: Layout;
  private readonly bytesPerToken: number;
  private readonly placed = new Map<PacketEntry, Placed>();
  private readonly byPosition = new Map<number, Set<PacketEntry>>();
  private readonly frames = new Set<string>();
  private left: number;

  constructor(contents: Contents, layout: Layout, budget: Budget, reserved: string) {
    this.contents = contents;
    this.layout = layout;
    this.bytesPerToken = (budget.bytes ?? Infinity) / budget.tokens;
    this.left = budget.tokens - this.costOf(reserved);
  }

  /** Adds a part's entries in order of need, or lengthens those already in, until one does not fit. */
  offer<P extends Part>(
    part: P,
    { group, count = Infinity, each = Infinity, total = Infinity, least = each, leave = 0 }: Allowance,
  ): void {
    const all: PacketEntry<P>[] = this.contents[part];
    const entries = all.filter((entry) => group === undefined || entry.group === group).slice(0, count);
    let room = total - entries.reduce((sum, entry) => sum + (this.placed.get(entry)?.cost ?? 0), 0);
    let cap = each;
    for (const [index, entry] of entries.entries()) {
      const before = entries[index - 1];
      cap = Math.max(least, cap - FADE * ((before && this.placed.get(before)?.cost) ?? 0));
      const old = this.placed.get(entry);
      if (old?.item === entry.item || (!old && this.isSpare(part, entry))) continue;
      const frames = this.layout.framesOf(part, entry.item).filter((frame) => !this.frames.has(frame));
      const framing = frames.reduce((sum, frame) => sum + this.costOf(frame), 0);
      const paid = old?.cost ?? 0;
      const limit = Math.min(Math.max(cap, entry.deserves ?? 0), paid + Math.min(room, this.left - leave - framing));
      if (old && limit < paid + MIN_GROWTH) continue;
      const placed = this.fit(part, entry, (least < each && entry.gist) || entry.item, limit);
      if (!placed && !old) return;
      if (!placed || placed.cost < paid) continue;

      for (const frame of frames) this.frames.add(frame);
      this.left -= framing + placed.cost - paid;
      room -= placed.cost - paid;
      this.placed.set(entry, placed);
      this.dropSpareOf(placed);
      this.entriesAt(entry.item).add(entry);
    }
  }

  /** What is in, the most needed first. */
  entries(): Placed[] {
    return [...this.placed.values()];
  }

  private fit<P extends Part>(part: P, entry: PacketEntry<P>, whole: Items[P], limit: number): Placed<P> | null {
    const description = describePart(part);
    const length = description.cut ? lengthOf(whole) : 0;
    let chars = Math.min(length, Math.floor(limit * CHARS_PER_TOKEN));
    const mayCut = limit >= (description.leastTokens ?? MIN_TOKENS);
    while (limit > 0 && (chars === length || (mayCut && chars >= MIN_CHARS))) {
      const item = chars < length && description.cut ? description.cut(whole, chars) : whole;
      const cost = this.costOf(this.layout.printItem(part, item));
      if (cost <= limit) return { part, entry, item, cost };
      chars = Math.min(chars - 1, Math.floor((lengthOf(item) * limit) / cost) - 2);
    }
    return null;
  }

  private isSpare(part: Part, { item }: PacketEntry): boolean {
    return this.placedWith(item).some((holder) => this.saysAllOf(holder, part, item));
  }

  private dropSpareOf(holder: Placed): void {
    for (const placed of this.placedWith(holder.item)) {
      if (!this.saysAllOf(holder, placed.part, placed.item)) continue;
      this.placed.delete(placed.entry);
      this.left += placed.cost;
    }
  }

  private saysAllOf(holder: Placed, part: Part, item: Items[Part]): boolean {
    if (!MAKES_SPARE[holder.part]?.includes(part)) return false;
    if (holder.part === "recent" && part === "earlier_requests") return true;
    return (
      !this.layout.partsStandAlone && oneLine(textOf(holder.item)).includes(oneLine(textOf(item)).replace(/…$/, ""))
    );
  }

  /** What is in from the same event as `item`. */
  private placedWith(item: Items[Part]): Placed[] {
    return [...this.entriesAt(item)].flatMap((entry) => this.placed.get(entry) ?? []);
  }

  private entriesAt(item: Items[Part]): Set<PacketEntry> {
    if (typeof item !== "object" || !("position" in item)) return new Set();
    const entries = this.byPosition.get(item.position) ?? new Set();
    this.byPosition.set(item.position, entries);
    return entries;
  }

  /** Under a bound in bytes, an item costs whichever is the larger share of its bound. */
  private costOf(printed: string): number {
    const tokens = countTokens(printed);
    return this.bytesPerToken === Infinity ? tokens : Math.max(tokens, utf8Length(printed) / this.bytesPerToken);
  }
}

function textOf(item: Items[Part]): string {
  if (typeof item === "string") return item;
  return "age" in item ? (item.detail ?? "") : "text" in item ? item.text : "";
}

/** The characters of an item that can be cut. */
function lengthOf(item: Items[Part]): number {
  return textOf(item).length + (typeof item === "object" && "output" in item ? (item.output?.length ?? 0) : 0);
}
