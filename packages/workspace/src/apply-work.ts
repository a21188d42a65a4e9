import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { tipOf, treeOnBranch } from "./branches.ts";
import type { CapturedWork } from "./capture-work.ts";
import { carryOut, keepObjects, recoverApply, rehearse } from "./carry-out.ts";
import { isAncestor } from "./commits.ts";
import type { EarlierWork } from "./earlier-work.ts";
import { entryAt, shownName } from "./file-names.ts";
import { Git } from "./git.ts";
import { assertNotHalfApplied } from "./index-lock.ts";
import { isLfsSetUp, keepContent, type LfsContent, MAX_POINTER_BYTES, parsePointer } from "./lfs.ts";
import { type ApplyPlan, type Arrival, planApply } from "./plan-apply.ts";
import { receiveWork } from "./receive.ts";
import { findRepository, type Repository } from "./repository.ts";
import { withScratch } from "./scratch.ts";
import { changesBetween, pathsOf, SUBMODULE, treeOf } from "./trees.ts";
import { realPath } from "@agent-continuity/home/work-tree";

export interface ApplyOptions extends Arrival {
  /** A folder in which to make a new work tree for the work. */
  worktree?: string | undefined;
  /** A new git branch for that tree, in case `branch` cannot be checked out there. */
  spareBranch?: string | undefined;
  dryRun?: boolean | undefined;
  /** Called once nothing stands in the way, and before anything changes. It may still refuse. */
  beforeChanging?: (() => Promise<void>) | undefined;
}

export interface AppliedWork {
  /** The work tree that has the work. */
  root: string;
  git_branch: string | null;
  head: string | null;
  commits: number;
  changed_files: string[];
  already_applied: boolean;
  /** Submodules that the work puts at another commit, which are not checked out by themselves. */
  moved_submodules: string[];
  /** Git LFS files whose content could not be had. */
  lfs_pointers: string[];
}

/** What was done, and the work as it came out in this tree. */
export interface Applied {
  report: AppliedWork;
  outcome: EarlierWork;
}

/** Brings captured work into a clone, all or nothing: its commits as commits, the rest as it was, staged or not. */
export function applyWork(repository: Repository, work: CapturedWork, options: ApplyOptions = {}): Promise<Applied> {
  return options.worktree === undefined
    ? applyInPlace(repository, work, options)
    : applyInNewTree(repository, work, realPath(options.worktree), options);
}

async function applyInPlace(repository: Repository, work: CapturedWork, options: ApplyOptions): Promise<Applied> {
  if (options.dryRun) assertNotHalfApplied(repository);
  else await recoverApply(repository);
  return withScratch(repository, async (scratch) => {
    const { git } = scratch;
    const { state } = work;
    const lfs = await receiveWork(git, work, options.dryRun);
    await assertLfsUsable(git, lfs);
    if (options.merge?.since) await receiveWork(git, options.merge.since, options.dryRun);
    const plan = await planApply(repository, scratch, state, options);
    const { from, placed, switchTo, changes } = plan;
    const isApplied = !switchTo && placed.head === from.head && changes.length === 0;
    const git_branch = switchTo?.name ?? repository.branch;
    if (!isApplied) await rehearse(scratch, plan);
    if (!options.dryRun) await options.beforeChanging?.();
    if (!options.dryRun && !(isApplied && keepsIndex(plan, state))) {
      await keepContent(repository, git, lfs);
      await carryOut(repository, scratch, plan, state.changed_files);
    }
    const uncommitted = await changesBetween(git, await treeOf(git, placed.head), placed.tree);
    return {
      report: {
        root: repository.root,
        git_branch,
        head: placed.head,
        commits: plan.commits,
        changed_files: pathsOf(changes).map(shownName),
        already_applied: isApplied,
        moved_submodules: pathsOf(changes.filter(({ after }) => after.mode === SUBMODULE)),
        lfs_pointers: options.dryRun ? [] : state.changed_files.filter((name) => isPointer(repository.root, name)),
      },
      outcome: outcomeOf(state, plan, git_branch, pathsOf(uncommitted).map(shownName)),
    };
  });
}

/** Where the files are already right, the user's own staging stands unless the work brings some. */
function keepsIndex({ from, placed }: ApplyPlan, { staged_tree }: WorkspaceState): boolean {
  return staged_tree === undefined || from.staged === placed.staged;
}

function outcomeOf(
  state: WorkspaceState,
  { placed }: ApplyPlan,
  git_branch: string | null,
  uncommitted: string[],
): EarlierWork {
  return {
    head_commit: state.head_commit,
    original_head: placed.head === state.head_commit ? undefined : (placed.head ?? undefined),
    replayed: true,
    tree: placed.tree,
    staged_tree: placed.staged,
    git_branch,
    changed_files: [],
    uncommitted_files: uncommitted,
    withheld_files: state.withheld_files,
  };
}

async function assertLfsUsable(git: Git, contents: LfsContent[]): Promise<void> {
  if (contents.length === 0 || (await isLfsSetUp(git))) return;
  throw new ContinuityError("conflict", "The work has Git LFS files, and Git LFS is not set up here.", {
    hint: "Run `git lfs install`, then try again.",
  });
}

function isPointer(root: string, name: string): boolean {
  const entry = name.split("/").includes("..") ? null : entryAt(root, name);
  const isSmall = entry !== null && entry.isFile() && entry.size < MAX_POINTER_BYTES;
  return isSmall && parsePointer(readFileSync(path.join(root, name))) !== null;
}

async function applyInNewTree(
  repository: Repository,
  work: CapturedWork,
  folder: string,
  options: ApplyOptions,
): Promise<Applied> {
  const { state } = work;
  const head = state.head_commit ?? repository.head;
  if (head === null) {
    throw new ContinuityError("conflict", "A new work tree needs a commit, and there is none yet.", {
      hint: "Apply the work without --worktree.",
    });
  }
  assertVacant(folder);
  const branch = await withScratch(repository, async ({ git }) => {
    const lfs = await receiveWork(git, work, options.dryRun);
    await assertLfsUsable(git, lfs);
    if (!options.dryRun) {
      await options.beforeChanging?.();
      await keepContent(repository, git, lfs);
      await keepObjects(git.fetchingLazily(), [head], state.base_commit === null ? [] : [state.base_commit]);
    }
    return (await freeBranch(git, head, options)) ?? options.spareBranch ?? null;
  });
  const brought = {
    root: folder,
    commits: state.unpushed_commits,
    changed_files: state.changed_files,
    already_applied: false,
  };
  if (options.dryRun) {
    return { report: { ...brought, git_branch: branch, head, moved_submodules: [], lfs_pointers: [] }, outcome: state };
  }
  const { report, outcome } = await fillNewTree(new Git(repository.root), folder, head, work, { ...options, branch });
  return { report: { ...report, ...brought }, outcome };
}

/** The wanted git branch, unless it is checked out or has commits of its own. */
async function freeBranch(git: Git, head: string, { branch = null, earlier = [] }: Arrival): Promise<string | null> {
  if (branch === null || (await treeOnBranch(git, branch))) return null;
  const tip = await tipOf(git, branch);
  const isEarlier = earlier.some(({ head_commit, git_branch }) => head_commit === tip && git_branch === branch);
  return tip === null || isEarlier || (await isAncestor(git, tip, head)) ? branch : null;
}

async function fillNewTree(git: Git, folder: string, head: string, work: CapturedWork, { branch, earlier }: Arrival) {
  await git.fetchingLazily().bytes(["worktree", "add", "--quiet", "--detach", folder, head]);
  try {
    const tree = findRepository(folder);
    if (tree === null) throw new Error(`git made no work tree in ${folder}.`);
    return await applyInPlace(tree, work, { branch, earlier });
  } catch (error) {
    await git.bytes(["worktree", "remove", "--force", folder]);
    throw error;
  }
}

export function assertVacant(folder: string): void {
  try {
    if (!existsSync(folder) || readdirSync(folder).length === 0) return;
  } catch {
    // A file, or a folder that cannot be read, is not vacant either.
  }
  throw new ContinuityError("conflict", `${folder} already exists.`, {
    hint: "Give --worktree a folder that is new or empty.",
  });
}
