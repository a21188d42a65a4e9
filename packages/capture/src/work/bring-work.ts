// Brings recorded work from the store into this clone.
import { existsSync } from "node:fs";
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { LeftOut } from "@agent-continuity/core/events/attachment-bodies";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { Input } from "@agent-continuity/core/wire/contract";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { type AppliedWork, type ApplyOptions, applyWork } from "@agent-continuity/workspace/apply-work";
import { isTrunk, isUsableName, treeOnBranch } from "@agent-continuity/workspace/branches";
import type { CapturedWork } from "@agent-continuity/workspace/capture-work";
import { Git } from "@agent-continuity/workspace/git";
import { CannotApply, DirtyTree } from "@agent-continuity/workspace/refusals";
import { findRepository, type Repository } from "@agent-continuity/workspace/repository";
import { applicationsOf, noteApplication, workTreeId } from "./applications.ts";
import { gitBranchFor, isMadeForFork, sharesGitBranch, workSharedWith } from "./forks.ts";
import { commonWork, heldIn, type WorkHistory } from "./history.ts";
import { installedFileTest } from "./installed-files.ts";

export interface Delivery extends Pick<ApplyOptions, "worktree" | "dryRun" | "beforeChanging"> {
  /** The position of the work. By default the latest. */
  at?: number | undefined;
  /** Keep this tree's own changes, and merge the work with them. */
  merge?: boolean | undefined;
  /** Let untracked files lie, as `git switch` does. */
  besideUntracked?: boolean | undefined;
  /** The command that was typed, for a refusal to give with --worktree. */
  command: string;
  /** The command that merges the same work, for a refusal to give where that would help. */
  mergeCommand?: string | undefined;
}

export interface BroughtWork extends AppliedWork {
  /** Null for work that this tree has itself, and that is not yet recorded. */
  position: number | null;
  withheld_files: string[];
  left_out: LeftOut[];
}

export interface FetchedWork extends CapturedWork {
  state: WorkspaceView;
}

export function requireRepository(cwd: string): Repository {
  const repository = findRepository(cwd);
  if (repository !== null) return repository;
  throw new ContinuityError("invalid_input", "Recorded work needs a git repository, and this folder is not in one.", {
    hint: "Run it inside your clone.",
  });
}

export function noWork(): ContinuityError {
  return new ContinuityError("not_found", "This session has no recorded work.", {
    hint: "Ask its author to run `agent-continuity handoff` in their clone.",
  });
}

/** Null when the branch has no recorded work. Work that is known to be outdated must be asked for by position. */
export async function fetchWork(
  client: Client,
  wanted: Pick<Input<"getWorkspace">, "session_id" | "branch" | "at">,
): Promise<FetchedWork | null> {
  const { workspace, content_base64 } = await client.getWorkspace({ ...wanted, content: true });
  if (workspace === null) return null;
  if (wanted.at === undefined && workspace.unrecorded !== undefined) throw outdated(workspace);
  const content = content_base64 === null ? null : Buffer.from(content_base64, "base64");
  if ((content && sha256Hex(content)) !== workspace.sha256) {
    throw new ContinuityError("integrity_failure", "The recorded work is missing, or does not match its hash.", {
      hint: "Nothing was changed. Ask its author to run `agent-continuity handoff` again.",
    });
  }
  return { state: workspace, content };
}

export function outdated({ session_id, author, position, unrecorded, parent }: WorkspaceView): ContinuityError {
  const older = ` For the older work: agent-continuity work apply ${session_id} --at ${position}`;
  return new ContinuityError("conflict", `The latest work, ${author}'s, could not be recorded. ${unrecorded}`, {
    hint: `Ask ${author} to run \`agent-continuity handoff\`.${parent ? older : ""}`,
  });
}

/** Null when the branch has no recorded work. */
export async function bringWork(
  client: Client,
  history: WorkHistory,
  here: Repository,
  delivery: Delivery,
): Promise<BroughtWork | null> {
  const onBranch = { session_id: history.session_id, branch: history.branch_id };
  const work = await fetchWork(client, { ...onBranch, at: delivery.at });
  if (work === null) return null;
  const { home, session_id, records } = history;
  const { event_id, position, withheld_files, left_out = [] } = work.state;
  const { branches, current_branch_id } = await client.listBranches({ session_id });
  const fork = branches.find(({ branch_id, parent_branch_id }) => branch_id === history.branch_id && parent_branch_id);
  const { repository, ...gitBranches } = await destinationOf(history, fork, work.state, here, delivery);
  const { branch } = gitBranches;

  const id = workTreeId(home, repository);
  const outcomes = applicationsOf(home, session_id).flatMap((each) => (each.workTreeId === id && each.outcome) || []);
  // Stale work is stored, but the latest did not grow from it: only someone who names a position means to drop it.
  const earlier = [
    ...outcomes,
    ...records.filter(({ stale, unrecorded }) => !unrecorded && (!stale || delivery.at !== undefined)),
  ];
  const held = heldIn(history, repository, repository.branch)?.work;
  // The caller's tree holds the work of the branch that they are on, whatever it held before.
  const since =
    delivery.merge && current_branch_id !== history.branch_id
      ? await workSharedWith(client, history, current_branch_id)
      : held && commonWork(history, held, work.state);
  const merge = delivery.merge
    ? { since: since ? await fetchWork(client, { ...onBranch, at: since.position }) : null }
    : undefined;
  // Changes on top of the task's earlier work are the task's too, and a stash would part them from it.
  const canMerge = !merge && held !== undefined && held.event_id !== event_id && branch === repository.branch;
  const options = {
    ...delivery,
    ...gitBranches,
    earlier,
    merge,
    mergeCommand: canMerge ? delivery.mergeCommand : undefined,
  };
  const { report, outcome } = await applyHere(home, repository, work, options);

  const tree = delivery.dryRun ? null : findRepository(report.root);
  if (tree) {
    noteApplication(home, session_id, {
      event_id,
      after: Math.max(records[0]?.position ?? 0, position),
      atMs: Date.now(),
      root: tree.root,
      workTreeId: workTreeId(home, tree),
      git_branch: report.git_branch,
      // A merge has changes in it that the store lacks, and so may not be overwritten.
      ...(!merge && { outcome }),
    });
  }
  return { ...report, position, withheld_files, left_out };
}

/** Checks out a git branch of this clone, with the same care as if it were work that arrives. */
export async function switchBranch(
  home: string,
  repository: Repository,
  { name, tip }: { name: string; tip: string },
  delivery: Omit<Delivery, "merge">,
): Promise<AppliedWork> {
  const tree = await new Git(repository.root).text(["rev-parse", `${tip}^{tree}`]);
  const nothing = { unpushed_commits: 0, changed_files: [], withheld_files: [] };
  const state = { base_commit: tip, head_commit: tip, tree, git_branch: name, ...nothing };
  return (await applyHere(home, repository, { state, content: null }, { ...delivery, branch: name })).report;
}

async function applyHere(
  home: string,
  repository: Repository,
  work: CapturedWork,
  options: ApplyOptions & Omit<Delivery, "merge">,
) {
  const isInstalled = await installedFileTest(home, repository.root);
  const mayStay = (name: string, isTracked: boolean) =>
    isInstalled(name) || (!isTracked && options.besideUntracked === true);
  try {
    return await applyWork(repository, work, { ...options, mayStay });
  } catch (error) {
    if (!(error instanceof CannotApply)) throw error;
    const aside = `${options.command} --worktree ${vacantFolder(repository, options.branch)}`;
    const join = error instanceof DirtyTree && options.mergeCommand;
    const orMerge = join ? ` If they belong to the task, join the two with \`${join}\`.` : "";
    throw new ContinuityError(error.code, error.message, {
      hint: `${error.remedy}.${orMerge} Or leave this tree alone: ${aside}`,
    });
  }
}

/** A folder beside the work tree, by a name that needs no quoting. */
function vacantFolder({ root }: Repository, branch: string | null | undefined): string {
  const name = `${path.basename(root)}-${branch ?? "task"}`.replaceAll(/[^\w.-]+/g, "-");
  for (let count = 1; ; count++) {
    const folder = path.join(path.dirname(root), count === 1 ? name : `${name}-${count}`);
    if (!existsSync(folder)) return path.relative(process.cwd(), folder);
  }
}

/** The git branch that the work belongs on, and the work tree in which that can be checked out. */
async function destinationOf(
  history: WorkHistory,
  fork: BranchView | undefined,
  work: WorkspaceView,
  repository: Repository,
  { worktree, merge }: Delivery,
): Promise<{ repository: Repository; branch: string | null; spareBranch?: string }> {
  const { session_id, records } = history;
  const git = new Git(repository.root);
  if (merge) return { repository, branch: repository.branch };
  if (fork && worktree === undefined && isMadeForFork(history, work, repository)) {
    return { repository, branch: repository.branch };
  }
  // Work from a detached HEAD belongs where the task last had a branch.
  const named =
    work.git_branch ??
    records.find((each) => !each.stale && each.position < work.position && each.git_branch)?.git_branch;
  const madeUp = work.unpushed_commits > 0 ? `task-${session_id.slice("sess_".length, "sess_".length + 8)}` : null;
  const branch = named && (await isUsableName(git, named)) ? named : madeUp;
  if (fork && worktree !== undefined) {
    const spareBranch = await gitBranchFor(git, fork);
    return { repository, branch: sharesGitBranch(history, fork, work) ? spareBranch : branch, spareBranch };
  }
  if (branch === null || branch === repository.branch || worktree !== undefined) return { repository, branch };

  const holder = await treeOnBranch(git, branch);
  if (holder === null) return { repository, branch };
  const isApart =
    (repository.branch === null && repository.gitDir !== repository.commonDir) || (await isTrunk(git, branch));
  const other = holder.exists && !isApart ? findRepository(holder.root) : null;
  return other ? { repository: other, branch } : { repository, branch: null };
}
