import type { FileChange } from "@agent-continuity/core/events/attachment-bodies";
import type { CapturedWork } from "./capture-work.ts";
import { receiveWork } from "./receive.ts";
import type { Repository } from "./repository.ts";
import { withScratch } from "./scratch.ts";
import { describeChanges } from "./task-changes.ts";
import { treeOf } from "./trees.ts";

export interface WorkDiff {
  /** The commit that it is compared with; null for none. */
  from: string | null;
  files: FileChange[];
  /** A unified diff. */
  diff: Buffer;
}

/** Compares recorded work with its base commit, or without a remote with the task's start. It changes nothing. */
export function diffWork(repository: Repository, work: CapturedWork): Promise<WorkDiff> {
  return withScratch(repository, async (scratch) => {
    await receiveWork(scratch.git, work, true);
    const git = scratch.git.fetchingLazily().configured("core.quotePath=false");
    const { base_commit, start_commit, tree } = work.state;
    const from = base_commit ?? start_commit ?? null;
    const fromTree = await treeOf(git, from);
    const diff = await git.bytes(["diff-tree", "-p", "--find-renames", fromTree, tree]);
    return { from, files: await describeChanges(git, fromTree, tree), diff };
  });
}
