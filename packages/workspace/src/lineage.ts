// What git can tell of how a tree stands to recorded work.
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { isAncestor } from "./commits.ts";
import { uncommittedIn } from "./earlier-work.ts";
import type { Git } from "./git.ts";

const MAX_COMMITS = 500;
const MAX_STASHES = 20;

/** The last commit as its author has it. */
export function ownHead(work: WorkspaceState): string | null {
  return work.original_head ?? work.head_commit;
}

export function isSameTree(one: WorkspaceState, other: WorkspaceState): boolean {
  return one.head_commit === other.head_commit && one.tree === other.tree;
}

export async function hasCommitsOf(git: Git, now: WorkspaceState, work: WorkspaceState): Promise<boolean> {
  const head = ownHead(now);
  if (work.head_commit === null || head === null) return work.head_commit === null;
  if (work.original_head !== undefined && (await isAncestor(git, work.original_head, head))) return true;
  return isAncestor(git, work.head_commit, head);
}

/** Whether `now` certainly has all of `work`: its commits, and its other changes as they were, committed since or not. */
export async function contains(git: Git, now: WorkspaceState, work: WorkspaceState): Promise<boolean> {
  if (!(await hasCommitsOf(git, now, work))) return false;
  const head = ownHead(now);
  if (uncommittedIn(work).length === 0 || now.tree === work.tree) return true;
  if (head === null) return false;
  const options = ["--no-commit-header", "--format=%T", `--max-count=${MAX_COMMITS}`];
  const earlier = work.head_commit === null ? [] : ["--ignore-missing", `^${work.head_commit}`];
  return (await git.lines(["rev-list", ...options, ...earlier, head, "--"])).includes(work.tree);
}

/** Whether `now` is `work` with its changes or commits taken away and nothing added, as after a stash or a reset. */
export async function hasLost(git: Git, now: WorkspaceState, work: WorkspaceState): Promise<boolean> {
  if (uncommittedIn(now).length > 0 || isSameTree(now, work)) return false;
  if (now.head_commit === work.head_commit || ownHead(now) === ownHead(work)) {
    return uncommittedIn(work).some((name) => !now.withheld_files.includes(name));
  }
  // A clone that was made anew may not have the work's commits at all.
  const isAtBase = now.head_commit === work.base_commit && work.unpushed_commits > 0;
  return isAtBase || hasCommitsOf(git, work, now);
}

/** Whether `now` has none of the changes that `work` had uncommitted, or none of its commits', whatever else it has. */
export async function hasDropped(git: Git, now: WorkspaceState, work: WorkspaceState): Promise<boolean> {
  const uncommitted = uncommittedIn(work);
  if (uncommitted.length > 0) return (await missingFrom(git, now, work)).length === uncommitted.length;
  const head = ownHead(now);
  if (work.changed_files.length === 0 || work.base_commit === null || head === null) return false;
  const committed = await namesBetween(git, work.base_commit, head);
  const kept = new Set([...uncommittedIn(now), ...now.withheld_files]);
  return committed !== null && !work.changed_files.some((name) => committed.has(name) || kept.has(name));
}

/** The files that `work` had uncommitted, and that `now` has neither changed nor committed. */
export async function missingFrom(git: Git, now: WorkspaceState, work: WorkspaceState): Promise<string[]> {
  const head = ownHead(now);
  const kept = new Set([...uncommittedIn(now), ...now.withheld_files]);
  const missing = head === null ? uncommittedIn(work) : await neverCommitted(git, work, head);
  return missing.filter((name) => !kept.has(name));
}

/** Whether a stash that was made since then holds changes to any of these files. */
export async function isStashed(git: Git, names: string[], sinceMs: number): Promise<boolean> {
  if (names.length === 0) return false;
  const options = ["--walk-reflogs", "--no-commit-header", "--format=%H %ct", `--max-count=${MAX_STASHES}`];
  for (const line of (await git.answer(["rev-list", ...options, "refs/stash", "--"]))?.split("\n") ?? []) {
    const [stash = "", seconds] = line.split(" ");
    const stashed = Number(seconds) >= Math.floor(sinceMs / 1000) ? await namesBetween(git, `${stash}^`, stash) : null;
    if (names.some((name) => stashed?.has(name))) return true;
  }
  return false;
}

/** The files that `work` had uncommitted, and that no later commit up to `tip` has touched. */
export async function neverCommitted(git: Git, work: WorkspaceState, tip: string): Promise<string[]> {
  const committed = await namesBetween(git, ownHead(work) ?? tip, tip);
  return uncommittedIn(work).filter((name) => !committed?.has(name));
}

/** Null if the clone lacks one of the commits. */
async function namesBetween(git: Git, from: string, to: string): Promise<Set<string> | null> {
  const names = await git.answer(["diff-tree", "-r", "-z", "--name-only", from, to]);
  return names === null ? null : new Set(names.split("\0"));
}
