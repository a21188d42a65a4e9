// Recognises recorded work in a tree. What the store has can be replaced there without a loss.
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { hasCommit } from "./commits.ts";
import { shownName } from "./file-names.ts";
import type { Git } from "./git.ts";
import { type Change, treeOf, withChanges } from "./trees.ts";

export interface EarlierWork extends Pick<
  WorkspaceState,
  | "head_commit"
  | "original_head"
  | "tree"
  | "staged_tree"
  | "git_branch"
  | "changed_files"
  | "uncommitted_files"
  | "withheld_files"
> {
  /** `tree` stands on `original_head`: this is work as it came out when it was replayed here. */
  replayed?: boolean | undefined;
}

const MAX_COMPARED = 20;

export function hasHead(work: EarlierWork, head: string | null): boolean {
  return work.head_commit === head || (work.original_head !== undefined && work.original_head === head);
}

export function uncommittedIn(work: EarlierWork): string[] {
  return work.uncommitted_files ?? work.changed_files;
}

/**
 * The first of `candidates` that a tree holds whole, given its HEAD and its uncommitted changes. The tree may hold
 * other changes besides.
 */
export async function findHeld(
  git: Git,
  candidates: EarlierWork[],
  head: string | null,
  uncommitted: Change[],
): Promise<EarlierWork | undefined> {
  const trees = new Map<string, string | null>();
  for (const work of candidates.filter((candidate) => hasHead(candidate, head))) {
    const names = new Set(uncommittedIn(work));
    const changes = uncommitted.filter(({ path }) => names.has(shownName(path)));
    const under = work.replayed ? head : work.head_commit;
    const key = JSON.stringify([under, changes.map(({ path }) => path)]);
    if (!trees.has(key) && trees.size < MAX_COMPARED) {
      const isHere = under === head || (under !== null && (await hasCommit(git, under)));
      trees.set(key, isHere ? await withChanges(git, await treeOf(git, under), changes) : null);
    }
    if (trees.get(key) === work.tree) return work;
  }
  return undefined;
}
