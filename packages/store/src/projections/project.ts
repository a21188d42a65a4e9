import { findLine } from "../log/read.ts";
import { indexedThrough, indexEvents, readIndexProgress } from "../search/index-branch.ts";
import type { BranchRef, Store } from "../store.ts";
import { foldBranch, readBatch } from "./checkpoints.ts";

/** The job's step: reads one bounded batch, indexes and folds it, and says whether there is more. */
export async function projectBranch({ db }: Store, branch: BranchRef): Promise<boolean> {
  const progress = await readIndexProgress(db, branch);
  const line = await findLine(db, branch);
  if (!progress || !line) return false;
  const events = await readBatch(db, line, indexedThrough(line, progress));
  const outcomes = await Promise.allSettled([
    indexEvents(db, line, progress, events),
    foldBranch(db, line, { generation: progress.generation, events }),
  ]);
  // A failure waits until the other is done, so that a branch that cannot be folded can still be searched.
  if (outcomes.some((outcome) => outcome.status === "fulfilled" && outcome.value)) return true;
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return false;
}
