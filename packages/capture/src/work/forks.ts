// The work of a session that has several branches.
import type { Client } from "@agent-continuity/client/client";
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { isUsableName, tipOf } from "@agent-continuity/workspace/branches";
import type { Git } from "@agent-continuity/workspace/git";
import type { Repository } from "@agent-continuity/workspace/repository";
import { heldIn, type WorkHistory } from "./history.ts";

const MAX_NAME_CHARS = 60;

/** A git branch that does not exist yet, named after a fork. */
export async function gitBranchFor(git: Git, fork: BranchView): Promise<string> {
  const words = Array.from(fork.name)
    .slice(0, MAX_NAME_CHARS)
    .join("")
    .match(/[\p{L}\p{N}_]+/gu);
  const stem = words?.join("-") ?? "fork";
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if ((await isUsableName(git, name)) && (await tipOf(git, name)) === null) return name;
  }
}

/** Whether a fork's work is still on the git branch that its parent's was on, and that the parent may need again. */
export function sharesGitBranch({ records }: WorkHistory, fork: BranchView, work: WorkspaceView): boolean {
  return (
    records.find(({ position, stale }) => !stale && position <= fork.fork_position)?.git_branch === work.git_branch
  );
}

/** Whether the fork's work was put on this tree's git branch before, in place of the one that it was recorded on. */
export function isMadeForFork(history: WorkHistory, work: WorkspaceView, tree: Repository): boolean {
  const held = heldIn(history, tree, tree.branch);
  return held?.git_branch === tree.branch && held.work.git_branch === work.git_branch;
}

/** The latest work that `history` has in common with another branch. */
export async function workSharedWith(
  client: Client,
  { session_id, records }: WorkHistory,
  branch: string,
): Promise<WorkspaceView | undefined> {
  const { workspaces } = await client.listWorkspaces({ session_id, branch });
  return records.find(({ event_id, stale }) => !stale && workspaces.some((theirs) => theirs.event_id === event_id));
}
