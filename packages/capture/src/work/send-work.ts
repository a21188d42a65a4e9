// The work that goes with a handoff: the task's own, and never an older tree in place of newer work.
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { isTrunk } from "@agent-continuity/workspace/branches";
import { entryAt, isUnder } from "@agent-continuity/workspace/file-names";
import { Git } from "@agent-continuity/workspace/git";
import { neverCommitted } from "@agent-continuity/workspace/lineage";
import { someOf } from "@agent-continuity/workspace/refusals";
import type { Repository } from "@agent-continuity/workspace/repository";
import type { Omission } from "@agent-continuity/workspace/screen-files";
import { realPath } from "@agent-continuity/home/work-tree";
import { turnsOf } from "../ingest/turns.ts";
import type { BranchState } from "./leases.ts";
import { outdated } from "./bring-work.ts";
import { missesErasures } from "./erased-text.ts";
import { surveyOwnPlace } from "./find-place.ts";
import { readHistory, type WorkHistory } from "./history.ts";
import { noteHandOver, recordWork } from "./record-work.ts";
import { type Survey, survey } from "./survey.ts";
import { staleNotice, type Whereabouts, whereaboutsOf } from "./whereabouts.ts";

export interface Sending {
  /** From the top of the work tree. */
  include: string[];
  exclude: string[];
  /** Send this tree as the task's work, though it did not grow from the latest. */
  force: boolean;
  dryRun: boolean;
  cwd: string;
  warn: (message: string) => void;
}

export interface SentWork {
  /** In a dry run, new work has no position or hash. */
  work: WorkspaceState & Partial<WorkspaceView> & { added: boolean };
  /** Null when work that was recorded earlier goes as it is. */
  from: Whereabouts | null;
  files: string[];
  /** The reasons for what was left out, where this machine knows more than the record says. */
  omissions: Omission[];
  installed: string[];
  /** Whether a clone needs --apply to have it, even if only for its git branch. */
  needsApply: boolean;
}

export async function sendWork(
  client: Client,
  state: BranchState,
  session: SessionView,
  here: Repository,
  sending: Sending,
): Promise<SentWork> {
  const { include, exclude, dryRun, force, warn } = sending;
  const history = await readHistory(client, state);
  const choices = { turns: turnsOf(client.home, state.session_id), allUntracked: true, include, exclude, dryRun };
  const own = await surveyOwnPlace(client, history, session, here, choices);
  const checkedOut = own ?? { repository: here, folder: path.relative(here.root, realPath(sending.cwd)) };
  const found =
    own && !(force && own.branch)
      ? own
      : await survey(client, history, { repository: checkedOut.repository, folder: checkedOut.folder }, choices);
  if (found.failure) throw found.failure;
  const { capture, repository } = found;
  const { latest } = history;
  const notice = staleNotice(history);

  if (latest && !force && (await goesAsRecorded(history, latest, found))) {
    if (latest.unrecorded !== undefined) throw outdated(latest);
    if (include.length + exclude.length > 0) {
      throw new ContinuityError(
        "conflict",
        "The task's latest work is not checked out here, so its files cannot be chosen.",
        {
          hint: `First run: agent-continuity work apply ${state.session_id}`,
        },
      );
    }
    if (notice) warn(notice);
    return {
      work: { ...latest, added: false },
      from: null,
      files: latest.changed_files,
      omissions: [],
      installed: [],
      needsApply: await needsApply(repository, latest),
    };
  }

  assertKnownPaths(repository.root, capture.omissions, sending);
  warnOfEarlierCopies(history, sending);
  if (found.branch)
    warn(`${found.branch.name} is not checked out, so only its commits go, and nothing of this work tree.`);
  if (missesErasures(client, history, dryRun)) {
    warn("A dry run shows the server no file. A handoff also leaves out those with text that was erased elsewhere.");
  }
  const recorded = dryRun ? null : await recordWork(client, history, found, force);
  if (recorded?.stale) {
    throw new ContinuityError("conflict", "Newer work was recorded meanwhile.", { hint: "Try again." });
  }
  if (recorded) noteHandOver(history, found, recorded);
  const work = recorded ?? { ...capture.state, added: false };
  const { files, omissions, installed } = capture;
  return {
    work,
    from: whereaboutsOf(found),
    files,
    omissions,
    installed,
    needsApply: await needsApply(repository, work),
  };
}

/** Whether the latest recorded work is newer than what was found. Where neither is the whole, it refuses. */
async function goesAsRecorded({ session_id }: WorkHistory, latest: WorkspaceView, found: Survey): Promise<boolean> {
  const { standing, branch, repository } = found;
  const recorded = `the task's latest work, which ${latest.author} recorded at position ${latest.position}`;
  const orForce = "To send this tree in its place, add --force.";
  if (standing === "diverged") {
    throw new ContinuityError("conflict", `The changes in ${repository.root} did not grow from ${recorded}.`, {
      hint: `Join the two with \`agent-continuity work apply ${session_id} --merge\`, then hand off again. ${orForce}`,
    });
  }
  if (standing === "emptied" && !branch) {
    throw new ContinuityError("conflict", `${repository.root} no longer has ${recorded}.`, {
      hint: `Bring it back with \`git stash pop\` or \`agent-continuity work apply ${session_id}\`. ${orForce}`,
    });
  }
  if (standing !== "current") return true;
  const missing = branch ? await neverCommitted(new Git(repository.root), latest, branch.tip) : [];
  if (branch === undefined || missing.length === 0) return false;
  throw new ContinuityError(
    "conflict",
    `${branch.name} is not checked out, and its commits lack the task's changes to ${someOf(missing)}.`,
    {
      hint: `Switch to ${branch.name}, bring back what you stashed, and hand off again.`,
    },
  );
}

/** A slip in the name of a file to exclude would send that file. */
function assertKnownPaths(root: string, omissions: Omission[], { include, exclude }: Sending): void {
  const unknown = [...include, ...exclude].find(
    (place) => entryAt(root, place) === null && !omissions.some((omission) => isUnder(place, omission.path)),
  );
  if (unknown !== undefined) throw new ContinuityError("not_found", `There is no ${unknown} in ${root}.`);
}

function warnOfEarlierCopies({ session_id, records }: WorkHistory, { exclude, warn }: Sending): void {
  for (const place of exclude) {
    const holders = records.filter(({ changed_files }) => changed_files.some((name) => isUnder(place, name)));
    if (holders.length === 0) continue;
    warn(
      `${place || "."} is also in the work of earlier turns, at ${holders.map(({ position }) => position).join(", ")}. ` +
        `To take it out of those: agent-continuity erase ${session_id} --text TEXT_FROM_IT --apply`,
    );
  }
}

async function needsApply({ root }: Repository, work: WorkspaceState): Promise<boolean> {
  const { unpushed_commits, changed_files, changes = [], staged_tree, git_branch } = work;
  if (unpushed_commits + changed_files.length + changes.length > 0 || staged_tree !== undefined) return true;
  return git_branch !== null && !(await isTrunk(new Git(root), git_branch));
}
