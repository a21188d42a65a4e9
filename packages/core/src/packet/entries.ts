import type { Items, Part } from "./items.ts";

/** Kinds of entry within a part, which get their room at different times. The last three are kinds of call. */
export type Group = "binding" | "main" | "minor" | "last_action" | "action" | "lookup";

export interface PacketEntry<P extends Part = Part> {
  item: Items[P];
  /** Where it is read, in a part that keeps the order of events. */
  place: number;
  group?: Group;
  /** A shorter form, for as long as older entries are waiting for room. */
  gist?: Items[P] | undefined;
  /** Tokens that it may take even where its neighbours get fewer. */
  deserves?: number | undefined;
}

/** All that a packet could say, each part with its most needed entry first. */
export type Contents = { [P in Part]: PacketEntry<P>[] };

export type Lists<P extends Part> = { [K in P]: Items[K][] };

export function entriesOf<P extends Part>(lists: Lists<P>): Pick<Contents, P> {
  const entryOf = (item: Items[Part]): PacketEntry => ({ item, place: placeOf(item) });
  const entries = Object.entries<Items[Part][]>(lists).map(([part, items]) => [part, items.map(entryOf)]);
  return Object.fromEntries(entries);
}

/** Items from one event keep the order of their ids. */
export function placeOf(item: Items[Part]): number {
  if (typeof item !== "object" || !("position" in item)) return 0;
  const indexes = "id" in item ? (item.id?.split(".").slice(1).map(Number) ?? []) : [];
  return item.position + indexes.reduceRight((rest, index) => (index + rest) / (index + rest + 1), 0);
}
