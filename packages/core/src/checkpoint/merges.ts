// A merge only names another branch and a position. What it brings is read from that branch, so an erasure there holds here too.
import type { LogEvent } from "../events/event.ts";
import { cutMiddle } from "../text/cut.ts";
import { nameOf } from "./attachments.ts";
import { type Item, itemOf } from "./item.ts";
import { readable } from "./quote.ts";

/** Something that was learnt on a merged branch. `output` is a tool's. */
export interface Finding {
  text: string;
  output?: string | undefined;
}

/** Its `text` is the reason that was given for it. */
export interface Merge extends Item {
  author: string;
  from: { branchId: string; position: number };
  /** The other branch's decisions that were ended here, each by its id there without the letter. */
  dropped: string[];
  /** The fold leaves this out. It is filled in for a reader. */
  brought?: { name: string; findings: Finding[] };
}

const MAX_MERGES = 6;
const MAX_DROPPED = 80;
const REASON_CHARS = 2000;

/** A second merge of a branch takes the place of the first, and keeps its reason unless it gives another. */
export function withMerge(merges: readonly Merge[], event: LogEvent<"branch.merged">): Merge[] {
  const earlier = merges.find(({ from }) => from.branchId === event.from_branch_id);
  const text = cutMiddle(readable(event.note ?? ""), REASON_CHARS) || (earlier?.text ?? "");
  const merge = {
    ...itemOf("merge", event, { text, source: "stated", by: event.by ?? "user" }),
    author: nameOf(event.author),
    from: { branchId: event.from_branch_id, position: event.from_position },
    dropped: earlier?.dropped ?? [],
  };
  return [...merges.filter((each) => each !== earlier), merge].slice(-MAX_MERGES);
}

/** The decision `d12.1` of the branch that `m40` merged is `m40.12.1` here. Null once it was dropped. */
export function mergedId(merge: Merge, original: string): string | null {
  const rest = original.slice(1);
  return merge.dropped.includes(rest) ? null : `${merge.id}.${rest}`;
}

export function dropMergedDecisions(merge: Merge, ids: readonly string[]): void {
  const own = ids.filter((id) => id.startsWith(`${merge.id}.`)).map((id) => id.slice(merge.id.length + 1));
  merge.dropped = [...merge.dropped, ...own].slice(-MAX_DROPPED);
}
