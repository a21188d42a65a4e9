import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { CapturedWork } from "./capture-work.ts";
import { carryOut, keepCommit } from "./carry-out.ts";
import { Git } from "./git.ts";
import { planApply } from "./plan-apply.ts";
import { receiveWork } from "./receive.ts";
import { findRepository, type Repository } from "./repository.ts";
import { withScratch } from "./scratch.ts";
import { pathsOf } from "./trees.ts";

export interface ApplyOptions {
  /** A folder in which to make a new work tree for the work. */
  worktree?: string | undefined;
  dryRun?: boolean | undefined;
  /** Uncommitted files that do not make the tree dirty, so long as the work leaves them alone. */
  mayStay?: (path: string) => boolean;
}

export interface AppliedWork {
  /** The work tree that has the work. */
  root: string;
  head: string | null;
  commits: number;
  changed_files: string[];
  already_applied: boolean;
}

/** Brings captured work into a clone, all or nothing: its commits as commits, the rest as uncommitted changes. */
export function applyWork(
  repository: Repository,
  work: CapturedWork,
  options: ApplyOptions = {},
): Promise<AppliedWork> {
  return options.worktree === undefined
    ? applyInPlace(repository, work, options)
    : applyInNewTree(repository, work, path.resolve(options.worktree), options);
}

function applyInPlace(repository: Repository, work: CapturedWork, options: ApplyOptions): Promise<AppliedWork> {
  return withScratch(repository, async (scratch) => {
    await receiveWork(scratch.git, work);
    const plan = await planApply(repository, scratch, work.state, options.mayStay ?? (() => false));
    const isApplied = plan.commits === 0 && plan.changes.length === 0;
    if (!isApplied && !options.dryRun) await carryOut(scratch, plan);
    return {
      root: repository.root,
      head: plan.to.head,
      commits: plan.commits,
      changed_files: pathsOf(plan.changes),
      already_applied: isApplied,
    };
  });
}

async function applyInNewTree(
  repository: Repository,
  work: CapturedWork,
  folder: string,
  { dryRun }: ApplyOptions,
): Promise<AppliedWork> {
  const { state } = work;
  const head = state.head_commit ?? repository.head;
  if (head === null) {
    throw new ContinuityError("conflict", "A new work tree needs a commit, and there is none yet.", {
      hint: "Apply the work without --worktree.",
    });
  }
  assertVacant(folder);
  await withScratch(repository, async ({ git }) => {
    await receiveWork(git, work);
    if (!dryRun) await keepCommit(git, head, state.base_commit === null ? [] : [state.base_commit]);
  });
  if (!dryRun) await fillNewTree(new Git(repository.root), folder, head, work);
  const { unpushed_commits: commits, changed_files } = state;
  return { root: folder, head, commits, changed_files, already_applied: false };
}

async function fillNewTree(git: Git, folder: string, head: string, work: CapturedWork): Promise<void> {
  await git.bytes(["worktree", "add", "--quiet", "--detach", folder, head]);
  try {
    const tree = findRepository(folder);
    if (tree === null) throw new Error(`git made no work tree in ${folder}.`);
    await applyInPlace(tree, work, {});
    await takeBranchName(new Git(folder), work.state);
  } catch (error) {
    await git.bytes(["worktree", "remove", "--force", folder]);
    throw error;
  }
}

/** Git refuses a name that is taken or malformed, and HEAD then stays detached. */
async function takeBranchName(git: Git, { git_branch: branch }: WorkspaceState): Promise<void> {
  if (branch !== null) await git.succeeds(["switch", "--quiet", `--create=${branch}`]);
}

function assertVacant(folder: string): void {
  try {
    if (!existsSync(folder) || readdirSync(folder).length === 0) return;
  } catch {
    // A file, or a folder that cannot be read, is not vacant either.
  }
  throw new ContinuityError("conflict", `${folder} already exists.`, {
    hint: "Give --worktree a folder that is new or empty.",
  });
}
