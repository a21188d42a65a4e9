import type { BranchRef, Store } from "../store.ts";

/** The index job's step: indexes one bounded batch, and says whether there is more. */
export async function indexBranch(_store: Store, _branch: BranchRef): Promise<boolean> {
  return false;
}
