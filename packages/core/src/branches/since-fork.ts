// What one branch did after it parted from another.
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { segmentsOf } from "../log/ancestry.ts";
import { assertionsOf, decisionsOf, viewOfItem } from "../packet/assertions.ts";
import { placeOf } from "../packet/entries.ts";
import { filesOf } from "../packet/files.ts";
import type { Branch } from "../session/branch.ts";
import type { BranchSide } from "../wire/branch-comparison.ts";

/** The last position that both histories have from the same event. */
export function sharedPosition(one: Branch, other: Branch): number {
  const lastOf = new Map(segmentsOf(other).map(({ branch_id, last }) => [branch_id, last]));
  return Math.max(...segmentsOf(one).map(({ branch_id, last }) => Math.min(last, lastOf.get(branch_id) ?? 0)));
}

/** Each list is oldest first. */
export function sinceFork(
  branch: Pick<Branch, "branch_id" | "name">,
  checkpoint: Checkpoint,
  shared: number,
): BranchSide {
  const { task, notes, steps, checks, git, work } = checkpoint;
  const own = <T extends Quote>(quotes: readonly T[]): T[] =>
    quotes.filter(({ position }) => position > shared).toSorted((one, other) => placeOf(one) - placeOf(other));
  const ownQuote = (quote: Quote | null | undefined): Quote | null =>
    quote && quote.position > shared ? quoteOf(quote) : null;
  const view = (item: Item) => viewOfItem(item, item.branchId);
  const asserted = assertionsOf(checkpoint, view, undefined);
  return {
    branch_id: branch.branch_id,
    name: branch.name,
    head_position: checkpoint.position,
    requests: own(task.requests).map(quoteOf),
    rules: own(asserted.rules),
    decisions: own(decisionsOf(checkpoint, view).map(({ item }) => item)),
    failures: own(asserted.failures),
    passed: own([...asserted.also_passed, ...asserted.last_passed]),
    lessons: own(checks.lessons).map(quoteOf),
    commits: own(git.commits).map(quoteOf),
    summary: ownQuote(notes.summary),
    latest_reply: ownQuote(steps.findLast(({ role }) => role === "assistant")),
    files_changed: filesOf(checkpoint, shared).files_changed,
    work_position: work?.position ?? null,
  };
}
