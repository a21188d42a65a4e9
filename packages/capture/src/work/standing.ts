// How what a work tree has stands to a task's latest work.
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { isTrunk } from "@agent-continuity/workspace/branches";
import { type WorkingTime, wasTouchedOrRemoved } from "@agent-continuity/workspace/choose-files";
import { uncommittedIn } from "@agent-continuity/workspace/earlier-work";
import { Git } from "@agent-continuity/workspace/git";
import {
  contains,
  hasCommitsOf,
  hasDropped,
  hasLost,
  isSameTree,
  isStashed,
  missingFrom,
} from "@agent-continuity/workspace/lineage";
import type { Repository } from "@agent-continuity/workspace/repository";
import { findWorkTree } from "@agent-continuity/home/work-tree";
import { allConversations } from "../ingest/conversations.ts";
import { type Application, applicationsOfOthers, workTreeId } from "./applications.ts";
import type { Holding, WorkHistory } from "./history.ts";

/**
 * `current`: it is the latest work, or grew from it. `behind`: it has nothing that the store lacks. `emptied`: it had
 * the latest work, which was taken out by hand. `diverged`: it has work of its own that grew from something else.
 */
export type Standing = "current" | "behind" | "emptied" | "diverged";

/** A work tree, or a git branch of it that is not checked out, as it is now. */
export interface Sight {
  repository: Repository;
  isCheckedOut: boolean;
  now: WorkspaceState;
  /** The task's turns on this machine. */
  turns: WorkingTime[];
}

/** By content, since the same work may be recorded again from another tree, or with word that newer work was not. */
export function holdsLatest(latest: WorkspaceView, held: Holding | undefined): held is Holding {
  return held !== undefined && isSameTree(held.work, latest);
}

export async function standingOf(history: WorkHistory, sight: Sight, held: Holding | undefined): Promise<Standing> {
  const { repository, now } = sight;
  const { home, latest, records } = history;
  if (latest === null) return "current";
  const git = new Git(repository.root);
  // The work that is newer than this could not be recorded, and lies in another tree.
  const isAwaited = latest.unrecorded !== undefined && latest.work_tree_id !== workTreeId(home, repository);
  if (isAwaited && isSameTree(now, latest)) return "behind";

  if (holdsLatest(latest, held)) {
    const since = { ...sight, turns: sight.turns.filter(({ toMs }) => toMs > held.atMs) };
    if (held.git_branch === now.git_branch) return standingInPlace(history, since, held);
    const mayBeOwn = hasOwnChanges(since) || (since.turns.length > 0 && !hasHostedAnother(history, repository, held));
    if (mayBeOwn && (await wasTakenAlong(git, now, latest))) return "current";
  }
  if ((await contains(git, now, latest)) || (await isUnbegun(git, latest))) return "current";
  const isClean = uncommittedIn(now).length === 0;
  const isStored = (work: WorkspaceState) =>
    work.head_commit === now.head_commit && (isClean || work.tree === now.tree);
  return (isClean && now.unpushed_commits === 0) || records.some((work) => !work.stale && isStored(work))
    ? "behind"
    : "diverged";
}

/** Of the tree that had the latest work, on the same git branch. `sight` has the turns since then. */
async function standingInPlace(history: WorkHistory, sight: Sight, held: Holding): Promise<Standing> {
  const { repository, now, turns } = sight;
  const { work } = held;
  if (now.tree === work.tree) return "current";
  const git = new Git(repository.root);
  // An agent may undo its own work, but clearing away what was handed over takes nothing from the receiver.
  const isAgentsDoing = work.changed_files.some((name) => wasTouchedOrRemoved(repository.root, name, turns));
  if (isAgentsDoing && !held.isHandedOver) return "current";

  const isShared = hasHostedAnother(history, repository, held);
  const isDropped = (await hasLost(git, now, work)) || (await hasDropped(git, now, work));
  if (hasOwnChanges(sight)) return isDropped && (isShared || held.isHandedOver) ? "diverged" : "current";
  if (!sight.isCheckedOut) return (isShared && isDropped) || (await hasLost(git, now, work)) ? "emptied" : "current";
  if (isDropped && (isShared || held.isHandedOver || uncommittedIn(now).length === 0)) return "emptied";
  // A checkout or a plain stash leaves the new files behind, and another task may change the same files again.
  const missing = await missingFrom(git, now, work);
  if (held.isHandedOver && missing.length > 0) return "emptied";
  return (await isStashed(git, isShared ? uncommittedIn(work) : missing, held.atMs)) ? "emptied" : "current";
}

/** Whether one of the turns made or changed a file that would travel. */
export function hasOwnChanges({ repository, now, turns }: Omit<Sight, "isCheckedOut">): boolean {
  return now.changed_files.some((name) => wasTouchedOrRemoved(repository.root, name, turns));
}

/** Whether another task has been worked on or applied in the tree since it had this one's work. */
export function hasHostedAnother({ home, session_id }: WorkHistory, { root }: Repository, { atMs }: Holding): boolean {
  const isBrought = (other: Application) => other.root === root && other.atMs > atMs;
  if (applicationsOfOthers(home, session_id).some(isBrought)) return true;
  return allConversations(home).some(
    ({ link, cwd, seenAtMs }) => link?.session_id !== session_id && seenAtMs > atMs && findWorkTree(cwd)?.root === root,
  );
}

/** The agent switched to another git branch, and its uncommitted files came along. */
async function wasTakenAlong(git: Git, now: WorkspaceState, latest: WorkspaceState): Promise<boolean> {
  const changed = new Set([...now.changed_files, ...(now.changes ?? []).map(({ path }) => path)]);
  if (!uncommittedIn(latest).some((name) => changed.has(name))) return false;
  return latest.unpushed_commits === 0 || hasCommitsOf(git, now, latest);
}

/** A task that has changed nothing and has no git branch of its own may go on from anywhere. */
async function isUnbegun(git: Git, { sha256, changes = [], git_branch }: WorkspaceView): Promise<boolean> {
  return sha256 === null && changes.length === 0 && (git_branch === null || (await isTrunk(git, git_branch)));
}
