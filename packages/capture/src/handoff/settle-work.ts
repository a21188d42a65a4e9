// Gets the task's work and the next agent into one place: the task's own tree if it has one here, else this one.
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { type AppliedWork, assertVacant } from "@agent-continuity/workspace/apply-work";
import { recoverApply } from "@agent-continuity/workspace/carry-out";
import { findRepository, type Repository } from "@agent-continuity/workspace/repository";
import { realPath } from "@agent-continuity/home/work-tree";
import { turnsOf } from "../ingest/turns.ts";
import type { BranchState } from "../work/leases.ts";
import {
  type BroughtWork,
  bringWork,
  type Delivery,
  noWork,
  requireRepository,
  switchBranch,
} from "../work/bring-work.ts";
import { folderIn, surveyOwnPlace } from "../work/find-place.ts";
import { readHistory, type WorkHistory } from "../work/history.ts";
import { noteHandOver, recordWork } from "../work/record-work.ts";
import { type Survey, survey } from "../work/survey.ts";
import { staleNotice, type Whereabouts } from "../work/whereabouts.ts";

export interface Settling extends Pick<Delivery, "worktree" | "command" | "mergeCommand"> {
  cwd: string;
  apply: boolean;
  dryRun: boolean;
  /** Takes the lease, if it has not yet. It is called before any file changes, and not in a dry run. */
  claim: () => Promise<void>;
  warn: (message: string) => void;
}

export interface Settled {
  /** Where the agent starts. */
  cwd: string;
  /** Null outside a repository. */
  place: Whereabouts | null;
  head: string | null;
  applied: BroughtWork | AppliedWork | null;
  /** Whether the task's latest work is there. */
  hasWork: boolean;
}

export async function settleWork(
  client: Client,
  state: BranchState,
  session: SessionView,
  settling: Settling,
): Promise<Settled> {
  const { cwd, dryRun, worktree, warn } = settling;
  const wantsWork = settling.apply || worktree !== undefined;
  const here = wantsWork ? requireRepository(cwd) : findRepository(cwd);
  if (here === null) {
    const { workspace } = await client.getWorkspace({ session_id: state.session_id, branch: state.branch_id });
    if (workspace)
      warn(`This folder is in no clone of ${session.project}, so the agent will not have the task's files.`);
    if (!dryRun) await settling.claim();
    return { cwd, place: null, head: null, applied: null, hasWork: false };
  }

  let history = await readHistory(client, state);
  const choices = { turns: turnsOf(client.home, state.session_id), dryRun };
  let own = await surveyOwnPlace(client, history, session, here, choices);
  if (!dryRun && (await recoverApply(own?.repository ?? here))) {
    own = await surveyOwnPlace(client, history, session, here, choices);
  }
  if (own && !dryRun && (await keepWhatWasLeft(client, history, own, warn))) history = await readHistory(client, state);
  const notice = staleNotice(history);
  if (notice) warn(notice);

  const repository = own?.repository ?? here;
  const applied = await deliver(client, history, repository, own, { ...settling, apply: wantsWork });
  if (!dryRun) await settling.claim();
  const isTakenBack = !dryRun && own?.standing === "current" && own.held?.isHandedOver && worktree === undefined;
  if (own && isTakenBack && history.latest) noteHandOver(history, own, history.latest, false);

  const found = applied
    ? null
    : (own ??
      (history.latest && (await survey(client, history, { repository, folder: "" }, { ...choices, dryRun: true }))));
  const hasWork =
    applied !== null || (found?.standing === "current" && (own !== null || history.latest?.unrecorded === undefined));
  if (!hasWork && history.latest?.sha256) warn("The task's recorded work is not in this tree. --apply would bring it.");

  const root = applied?.root ?? repository.root;
  const start = folderIn(root, own?.folder ?? lastFolder(history) ?? path.relative(here.root, realPath(cwd)));
  return {
    cwd: start,
    place: {
      work_tree: root,
      folder: path.relative(root, start),
      git_branch: applied ? applied.git_branch : repository.branch,
    },
    head: applied?.head ?? repository.head,
    applied,
    hasWork,
  };
}

/** The folder that the task was last worked on in, in anyone's clone. */
function lastFolder({ latest, runs }: WorkHistory): string | undefined {
  const { cwd, work_tree } = runs.at(-1) ?? {};
  return latest?.folder ?? (cwd && work_tree ? path.relative(work_tree, cwd) : undefined);
}

/** Records what the last agent left in the task's own tree, since it may have had no hooks. True if it did. */
async function keepWhatWasLeft(
  client: Client,
  history: WorkHistory,
  own: Survey,
  warn: Settling["warn"],
): Promise<boolean> {
  const { lease, user, latest } = history;
  const isWholeTree = own.branch === undefined || !latest?.uncommitted_files?.length;
  if (own.standing !== "current" || !isWholeTree || (lease && lease.user !== user)) return false;
  try {
    await recordWork(client, history, own);
    if (own.failure) throw own.failure;
  } catch (error) {
    if (!isContinuityError(error)) throw error;
    warn(`The work in this tree was not recorded. ${error.message}`);
  }
  return true;
}

/** Null if no file or git branch has to change. */
async function deliver(
  client: Client,
  history: WorkHistory,
  repository: Repository,
  own: Survey | null,
  settling: Settling,
) {
  const { apply, worktree, dryRun, command, mergeCommand, warn } = settling;
  const delivery = { worktree, dryRun, command, mergeCommand, beforeChanging: settling.claim };
  if (own?.standing === "current" && worktree === undefined) {
    if (own.branch) return switchBranch(history.home, repository, own.branch, { ...delivery, besideUntracked: true });
    return apply ? ownWork(own) : null;
  }
  // A dry run has recorded nothing, so the store may not have this work yet.
  if (own?.standing === "current" && worktree !== undefined && dryRun && own.capture) {
    const { unpushed_commits: commits, changed_files } = own.capture.state;
    assertVacant(realPath(worktree));
    const git_branch = own.branch?.name ?? null;
    return { ...ownWork(own), root: realPath(worktree), git_branch, commits, changed_files, already_applied: false };
  }
  // Going back to the task's own git branch brings back what was uncommitted there.
  const isReturn = own?.branch !== undefined && own.standing === "emptied";
  if (!apply && !isReturn) return null;
  const brought = await bringWork(client, history, repository, { ...delivery, besideUntracked: isReturn });
  if (brought === null && worktree !== undefined) throw noWork();
  if (brought === null) warn("This session has no recorded work, so there is nothing to apply.");
  return brought;
}

function ownWork({ repository, branch, capture }: Survey): BroughtWork {
  const { withheld_files = [], left_out = [] } = capture?.state ?? {};
  return {
    root: repository.root,
    git_branch: repository.branch,
    head: branch?.tip ?? repository.head,
    position: null,
    already_applied: true,
    commits: 0,
    changed_files: [],
    withheld_files,
    left_out,
    moved_submodules: [],
    lfs_pointers: [],
  };
}
