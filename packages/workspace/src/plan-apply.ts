import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { isOnSomeRef, tipOf } from "./branches.ts";
import type { CapturedWork } from "./capture-work.ts";
import { listCommits } from "./commits.ts";
import { type EarlierWork, findHeld, hasHead, uncommittedIn } from "./earlier-work.ts";
import { shownName } from "./file-names.ts";
import type { Git } from "./git.ts";
import { operationUnderWay, readLocalChanges, snapshotFiles } from "./local-changes.ts";
import { assertNoHiddenEdits, assertNothingInTheWay } from "./obstacles.ts";
import { CannotApply, DirtyTree, someOf } from "./refusals.ts";
import { placeWork, replayStep } from "./replay.ts";
import type { Repository } from "./repository.ts";
import type { Scratch } from "./scratch.ts";
import {
  type Change,
  changesBetween,
  pathsOf,
  treeOf,
  withChanges,
  withoutChanges,
  type Work,
  writeTree,
} from "./trees.ts";

export interface Arrival {
  /** The git branch to put the work on. Without one it goes onto HEAD. */
  branch?: string | null | undefined;
  /** The task's earlier work, newest first. A tree that holds one of these may be updated. */
  earlier?: EarlierWork[] | undefined;
  /** Uncommitted files that do not make the tree dirty, so long as the work leaves them alone. */
  mayStay?: ((path: string, isTracked: boolean) => boolean) | undefined;
  /** Merge this tree's own changes with the work. `since` is the work that both grew from, if they did from any. */
  merge?: { since: CapturedWork | null } | undefined;
}

export interface ApplyPlan {
  from: Work;
  /** The work as it will stand here. */
  placed: Work;
  /** Its files, with the local ones that stay. */
  tree: string;
  /** The git branch to switch to, with its present tip if it exists. */
  switchTo: { name: string; tip: string | null } | null;
  commits: number;
  changes: Change[];
}

/** Works out the whole result, or refuses, before anything is changed. */
export async function planApply(
  repository: Repository,
  scratch: Scratch,
  state: WorkspaceState,
  arrival: Arrival,
): Promise<ApplyPlan> {
  const git = scratch.git.fetchingLazily();
  const { earlier = [], branch = null } = arrival;
  const here = await readTree(repository, scratch, [state, ...earlier]);
  const { from } = here;
  const isSwitch = branch !== null && branch !== repository.branch && state.head_commit !== null;
  const switchTo = isSwitch ? { name: branch, tip: await tipOf(git, branch) } : null;
  const isDetached = repository.branch === null && from.head !== null;
  if (isSwitch && isDetached && !(await isKeptElsewhere(git, from.head, [state, ...earlier]))) {
    throw new CannotApply("the commits of this detached HEAD are on no git branch", "Run `git switch --create NAME`");
  }

  const onto = switchTo ? switchTo.tip : from.head;
  const target = switchTo?.name ?? repository.branch;
  const onThatBranch = earlier.filter(({ git_branch }) => target === null || (git_branch ?? target) === target);
  const { placed, tree } = arrival.merge
    ? await merged(git, from, state, onto, arrival.merge.since?.state)
    : await replaced(git, here, await placeWork(git, state, onto, onThatBranch), state, arrival);
  const changes = await changesBetween(git, from.tree, tree);
  assertNothingInTheWay(repository.root, changes);
  await assertNoHiddenEdits(scratch.files, changes);
  const commits = await countCommits(git, placed.head, onto ?? state.base_commit);
  return { from, placed, tree, switchTo, commits, changes };
}

interface Here {
  from: Work;
  /** The untracked files that are not in `from.tree`, and those that are. */
  strays: string[];
  untracked: Set<string>;
}

/** Of the untracked files, it reads only those that recorded work names. */
async function readTree(repository: Repository, scratch: Scratch, works: EarlierWork[]): Promise<Here> {
  const { head } = repository;
  const operation = operationUnderWay(repository);
  if (operation !== undefined) throw new CannotApply(`a ${operation} is under way`, "Finish or abort it");
  const local = await readLocalChanges(scratch);
  if (local.conflicted.length > 0) {
    throw new CannotApply(`this tree has unresolved conflicts, in ${someOf(local.conflicted)}`, "Resolve them");
  }
  const named = new Set(works.flatMap((work) => [...work.changed_files, ...uncommittedIn(work)]));
  const untracked = new Set(local.untracked.filter((name) => named.has(shownName(name))));
  const staged = await writeTree(scratch.files);
  const tree = await snapshotFiles(scratch, [...local.edited, ...untracked], pathsOf(local.deleted));
  return { from: { head, tree, staged }, strays: local.untracked.filter((name) => !untracked.has(name)), untracked };
}

/** The work in place of what is here. Changes that the store lacks stay if they may; otherwise the tree is dirty. */
async function replaced(
  git: Git,
  { from, strays, untracked }: Here,
  placed: Work,
  state: WorkspaceState,
  { earlier = [], mayStay }: Arrival,
): Promise<Pick<ApplyPlan, "placed" | "tree">> {
  const headTree = await treeOf(git, from.head);
  const uncommitted = await changesBetween(git, headTree, from.tree);
  const held = await findHeld(git, [...earlier, state], from.head, uncommitted);
  const withheld = new Set([...state.withheld_files, ...(held?.withheld_files ?? [])]);
  // A file that the work leaves out must not be undone here for want of a newer version.
  const stored = new Set((held ? uncommittedIn(held) : []).filter((name) => !state.withheld_files.includes(name)));
  const storedTree = await withChanges(
    git,
    headTree,
    uncommitted.filter(({ path }) => stored.has(shownName(path))),
  );

  const own = new Set(pathsOf(uncommitted).filter((name) => !stored.has(shownName(name))));
  const brought = new Set(pathsOf(await changesBetween(git, storedTree, placed.tree)));
  // A local change that the work makes too is no obstacle, and is not among these differences.
  const local = (await changesBetween(git, from.tree, placed.tree)).filter(({ path }) => own.has(path));
  // Untracked files that lie beside the task's own work were never part of it.
  const stays = (name: string, isTracked: boolean) =>
    withheld.has(shownName(name)) || (held !== undefined && !isTracked) || mayStay?.(name, isTracked);
  const dirty = [
    ...(await onlyInIndex(git, from, headTree, [held?.staged_tree, placed.staged])),
    ...pathsOf(local).filter((name) => brought.has(name) || !stays(name, !untracked.has(name))),
    ...strays.filter((name) => !stays(name, false)),
  ];
  if (dirty.length === 0) return { placed, tree: await withoutChanges(git, placed.tree, local) };
  throw new DirtyTree([...new Set(dirty)]);
}

/** The work's commits on top of those here, and the files of both sides merged three ways. Nothing is left staged. */
async function merged(
  git: Git,
  from: Work,
  state: WorkspaceState,
  onto: string | null,
  since: WorkspaceState | undefined,
) {
  const unsaved = await onlyInIndex(git, from, await treeOf(git, from.head), [since?.staged_tree]);
  if (unsaved.length > 0)
    throw new CannotApply(`only a part of ${someOf(unsaved)} is staged`, "Stage or unstage the rest");
  const committed = { ...state, tree: await treeOf(git, state.head_commit), staged_tree: undefined };
  const { head, staged } = await placeWork(git, committed, onto, []);
  const common = since?.tree ?? (await git.answer(["merge-base", from.head ?? "", state.head_commit ?? ""]));
  const tree = await replayStep(git, from.tree, common, state.tree);
  return { placed: { head, tree, staged }, tree };
}

/** Staged versions that are neither in the files nor in recorded work. */
async function onlyInIndex(
  git: Git,
  from: Work,
  headTree: string,
  recorded: (string | undefined)[],
): Promise<string[]> {
  if (from.staged === headTree || recorded.includes(from.staged)) return [];
  const staged = new Set(pathsOf(await changesBetween(git, headTree, from.staged)));
  return pathsOf(await changesBetween(git, from.staged, from.tree)).filter((name) => staged.has(name));
}

async function isKeptElsewhere(git: Git, head: string | null, works: EarlierWork[]): Promise<boolean> {
  return head === null || works.some((work) => hasHead(work, head)) || isOnSomeRef(git, head);
}

async function countCommits(git: Git, to: string | null, from: string | null): Promise<number> {
  if (to === null) return 0;
  return (await listCommits(git, from === null ? [to] : [to, `^${from}`])).length;
}
