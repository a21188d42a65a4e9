import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { RunView } from "@agent-continuity/core/wire/runs";

/** The positions from a run's start to the next one's. */
export interface Stretch {
  run: RunView;
  first: number;
  last: number;
}

/** The runs in a branch's history, inherited ones included, oldest first. */
export function stretchesOf(branchId: string, head: number, branches: BranchView[], runs: RunView[]): Stretch[] {
  const sharedThrough = new Map<string, number>();
  let through = head;
  for (let id: string | null | undefined = branchId; id;) {
    sharedThrough.set(id, through);
    const branch = branches.find(({ branch_id }) => branch_id === id);
    through = Math.min(through, branch?.fork_position ?? 0);
    id = branch?.parent_branch_id;
  }
  return runs
    .filter((run) => run.position <= (sharedThrough.get(run.branch_id) ?? 0))
    .sort((a, b) => a.position - b.position)
    .map((run, index, all) => ({ run, first: run.position, last: (all[index + 1]?.position ?? head + 1) - 1 }));
}
