// Looks at a work tree for a task: what it has, and how that stands to the task's latest work. Nothing is stored.
import type { Client } from "@agent-continuity/client/client";
import { type ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { encodeParcel } from "@agent-continuity/core/work/parcel";
import { isTrunk } from "@agent-continuity/workspace/branches";
import { type Capture, type CaptureOptions, captureWork } from "@agent-continuity/workspace/capture-work";
import type { Span } from "@agent-continuity/workspace/choose-files";
import { uncommittedIn } from "@agent-continuity/workspace/earlier-work";
import { Git } from "@agent-continuity/workspace/git";
import { contains, hasCommitsOf, hasDropped, hasLost, isSameTree } from "@agent-continuity/workspace/lineage";
import type { Repository } from "@agent-continuity/workspace/repository";
import { findWorkTree } from "@agent-continuity/workspace/work-tree";
import { allConversations } from "../ingest/conversations.ts";
import { workTreeId } from "./applications.ts";
import { heldIn, type Holding, type WorkHistory } from "./history.ts";
import { installedFileTest } from "./installed-files.ts";

export interface Place {
  repository: Repository;
  /** The task's folder within the work tree. */
  folder: string;
  /** The task's git branch, if that is not the one checked out. */
  branch?: { name: string; tip: string } | undefined;
}

export interface Choices extends Pick<CaptureOptions, "allUntracked" | "include" | "exclude"> {
  turns: Span[];
  /** Send nothing to the store, not even to have it checked for erased text. */
  dryRun?: boolean | undefined;
}

/**
 * `current`: it is the latest work, or grew from it. `behind`: it has nothing that the store lacks. `emptied`: it had
 * the latest work, which was taken out by hand. `diverged`: it has work of its own that grew from something else.
 */
export type Standing = "current" | "behind" | "emptied" | "diverged";

interface Surveyed extends Place {
  held: Holding | undefined;
  standing: Standing;
}

export type Survey = Surveyed & ({ capture: Capture; failure?: never } | { capture?: never; failure: ContinuityError });

export async function survey(client: Client, history: WorkHistory, place: Place, choices: Choices): Promise<Survey> {
  const { repository, branch } = place;
  const gitBranch = branch?.name ?? repository.branch;
  const held = heldIn(history, repository, gitBranch);
  try {
    const capture = await captureWork(repository, {
      ...choices,
      branch,
      previous: held?.work,
      exclude: exclusions(history, repository, choices),
      stored: history.stored,
      redactor: client.redactor(),
      isInstalled: await installedFileTest(history.home, repository.root),
      findErased: history.hasErasures && !choices.dryRun ? erasedTextFinder(client, history) : undefined,
    });
    return { ...place, held, capture, standing: await standingOf(history, place, capture.state, held, choices.turns) };
  } catch (error) {
    if (!isContinuityError(error, "conflict", "limit_exceeded")) throw error;
    // A rebase detaches HEAD, so the git branch says nothing here.
    const isCurrent = history.latest === null || holdsLatest(history.latest, held);
    return { ...place, held, failure: error, standing: isCurrent ? "current" : "diverged" };
  }
}

/** What this user once excluded stays out at later turns, until they include it. */
function exclusions(
  { home, user, records }: WorkHistory,
  repository: Repository,
  { include = [], exclude = [] }: Choices,
): string[] {
  const id = workTreeId(home, repository);
  const own = records.find((work) => !work.unrecorded && (work.author === user || work.work_tree_id === id));
  const earlier = own?.excluded_paths ?? [];
  return [...new Set([...earlier.filter((name) => !include.includes(name)), ...exclude])];
}

function erasedTextFinder(client: Client, { session_id }: WorkHistory): CaptureOptions["findErased"] {
  return async (objects, paths) => {
    const content = await encodeParcel({ requires: [], objects });
    return client.screenWorkspace({ session_id, content_base64: content.toString("base64"), paths });
  };
}

/** By content, since the same work may be recorded again from another tree, or with word that newer work was not. */
function holdsLatest(latest: WorkspaceView, held: Holding | undefined): held is Holding {
  return held !== undefined && isSameTree(held.work, latest);
}

async function standingOf(
  history: WorkHistory,
  { repository }: Place,
  now: WorkspaceState,
  held: Holding | undefined,
  turns: Span[],
): Promise<Standing> {
  const { home, latest, records } = history;
  if (latest === null) return "current";
  const git = new Git(repository.root);
  // The work that is newer than this could not be recorded, and lies in another tree.
  const isAwaited = latest.unrecorded !== undefined && latest.work_tree_id !== workTreeId(home, repository);
  if (isAwaited && isSameTree(now, latest)) return "behind";

  if (holdsLatest(latest, held)) {
    const hasWorkedSince = turns.some(({ toMs }) => toMs > held.atMs);
    if (held.git_branch === now.git_branch) {
      if (hasWorkedSince) return "current";
      const isReplaced = hasHostedAnother(history, repository, held) && (await hasDropped(git, now, latest));
      return isReplaced || (await hasLost(git, now, latest)) ? "emptied" : "current";
    }
    if (hasWorkedSince && (await wasTakenAlong(git, now, latest))) return "current";
  }
  if ((await contains(git, now, latest)) || (await isUnbegun(git, latest))) return "current";
  const isClean = uncommittedIn(now).length === 0;
  const isStored = (work: WorkspaceState) =>
    work.head_commit === now.head_commit && (isClean || work.tree === now.tree);
  return (isClean && now.unpushed_commits === 0) || records.some((work) => !work.stale && isStored(work))
    ? "behind"
    : "diverged";
}

/** Whether another task has been worked on in the tree since it had this one's work. */
function hasHostedAnother({ home, session_id }: WorkHistory, { root }: Repository, { atMs }: Holding): boolean {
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
