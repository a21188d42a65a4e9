import type { Contents, PacketEntry } from "./entries.ts";
import type { Items, Part } from "./items.ts";
import { describePart, PART_NAMES } from "./parts.ts";

/** What a packet says, each part in the order in which it is read. */
export type Selection = { [P in Part]?: Items[P][] };

/** An entry, and its item as it is printed. */
export interface Chosen {
  entry: PacketEntry;
  item: Items[Part];
}

/** How a format prints a packet, and so what each item costs. */
export interface Layout {
  /** Scripts read one field at a time, so a field must not leave out what another one says. */
  partsStandAlone: boolean;
  print(selection: Selection, cursor: string): string;
  printItem<P extends Part>(part: P, item: Items[P]): string;
  /** The headings and labels that an item needs. Items that need the same words share them. */
  framesOf<P extends Part>(part: P, item: Items[P]): string[];
}

/** These speak of the other parts, and so are not offered room of their own. */
export const ADDED_LAST: Part[] = ["files_from", "omitted"];

export function selectionOf(contents: Contents, chosen: readonly Chosen[]): Selection {
  const items = new Map(chosen.map(({ entry, item }) => [entry, item]));
  const filled = PART_NAMES.filter((part) => !ADDED_LAST.includes(part)).flatMap((part) => {
    const entries: PacketEntry[] = contents[part];
    const ordered = describePart(part).inOrder ? entries.toSorted((one, other) => one.place - other.place) : entries;
    const kept = ordered.flatMap((entry) => items.get(entry) ?? []);
    return kept.length === 0 ? [] : [[part, kept]];
  });
  const selection: Selection = Object.fromEntries(filled);
  return selection.files_changed
    ? { ...selection, files_from: contents.files_from.map(({ item }) => item) }
    : selection;
}

/** Adds how many items each list lacks. `contents.omitted` counts those that the checkpoint itself had no room for. */
export function withOmissions(selection: Selection, contents: Contents): Selection {
  const beyond: Partial<Record<Part, number>> = contents.omitted[0]?.item ?? {};
  const counts = PART_NAMES.filter((part) => describePart(part).counted).flatMap((part) => {
    const missing = contents[part].length + (beyond[part] ?? 0) - (selection[part]?.length ?? 0);
    return missing > 0 ? [[part, missing]] : [];
  });
  return counts.length === 0 ? selection : { ...selection, omitted: [Object.fromEntries(counts)] };
}
