import type { Contents, Entry, Items, Part, Selection } from "./parts.ts";

/** An entry that got in, and its item as it will be printed. */
export interface Chosen {
  entry: Entry;
  item: Items[Part];
}

/** These read in the order in which things happened. The other parts keep their order of need. */
const CHRONOLOGICAL = new Set<Part>([
  "earlier_requests",
  "rules",
  "decisions",
  "failures",
  "earlier_runs",
  "code",
  "recent",
]);
/** A reader would take these lists for complete, unless told. */
const COUNTED: Part[] = ["next_actions", "rules", "plan", "failures", "files_changed", "artifacts"];

export function selectionOf(contents: Contents, chosen: readonly Chosen[]): Selection {
  const items = new Map(chosen.map(({ entry, item }) => [entry, item]));
  const parts = Object.entries(contents) as [Part, Entry[]][];
  const filled = parts.flatMap(([part, entries]) => {
    const ordered = CHRONOLOGICAL.has(part) ? entries.toSorted(chronologically) : entries;
    const kept = ordered.flatMap((entry) => items.get(entry) ?? []);
    return kept.length === 0 ? [] : [[part, kept]];
  });
  return Object.fromEntries(filled) as Selection;
}

/** Adds how many items each list lacks. Those in `saidElsewhere` are not missing. */
export function withOmissions(selection: Selection, contents: Contents, saidElsewhere: ReadonlySet<Entry>): Selection {
  const counts = COUNTED.map((part) => {
    const entries: Entry[] = contents[part];
    return [
      part,
      entries.filter((entry) => !saidElsewhere.has(entry)).length - (selection[part]?.length ?? 0),
    ] as const;
  }).filter(([, missing]) => missing > 0);
  return counts.length === 0 ? selection : { ...selection, omitted: [Object.fromEntries(counts)] };
}

export function positionOf(item: Items[Part]): number {
  return typeof item === "object" && "position" in item ? item.position : 0;
}

function chronologically(one: Entry, other: Entry): number {
  return positionOf(one.item) - positionOf(other.item) || (one.place ?? 0) - (other.place ?? 0);
}
