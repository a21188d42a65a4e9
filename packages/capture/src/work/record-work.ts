import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { type WorkingTime, wasTouchedOrRemoved } from "@agent-continuity/workspace/choose-files";
import { Git } from "@agent-continuity/workspace/git";
import { findRepository } from "@agent-continuity/workspace/repository";
import { treeOf } from "@agent-continuity/workspace/trees";
import { realPath } from "@agent-continuity/home/work-tree";
import { turnsOf } from "../ingest/turns.ts";
import type { BranchState } from "./leases.ts";
import { applicationsOf, noteApplication, workTreeId } from "./applications.ts";
import { readHistory, type WorkHistory } from "./history.ts";
import { hasHostedAnother, hasOwnChanges } from "./standing.ts";
import { type Survey, survey } from "./survey.ts";

export type RecordedWork = Output<"recordWorkspace">;

/** A tool that was cut off may write a moment after the transcript's last record. */
const LAST_TURN_SLACK_MS = 2000;

/** Records the tree at `cwd` as a turn ends. If it cannot, the store is told so, and the reason is thrown. */
export async function recordTurn(client: Client, state: BranchState, cwd: string): Promise<void> {
  const repository = findRepository(cwd);
  if (repository === null) return;
  const turns = turnsOf(client.home, state.session_id).toSorted((one, other) => one.toMs - other.toMs);
  const last = turns.pop();
  if (last) turns.push({ ...last, toMs: last.toMs + LAST_TURN_SLACK_MS });

  const history = await readHistory(client, state);
  const folder = path.relative(repository.root, realPath(cwd));
  const found = await survey(client, history, { repository, folder }, { turns });
  if (isTurnsWork(history, found, turns.slice(-1))) await recordWork(client, history, found);
  if (found.failure) throw found.failure;
}

/** A mere question must not store what lies about: another task's files, or what is left after a handoff. */
function isTurnsWork(
  history: WorkHistory,
  { repository, standing, capture, held }: Survey,
  turns: WorkingTime[],
): boolean {
  const hasChanged = capture !== undefined && hasOwnChanges({ repository, now: capture.state, turns });
  if (standing !== "current") return standing === "diverged" && hasChanged;
  if (hasChanged || held === undefined || capture === undefined) return true;
  const hasSameFiles = capture.state.tree === held.work.tree;
  if (held.isHandedOver) return hasSameFiles && capture.state.head_commit !== held.work.head_commit;
  const hasUndone = held.work.changed_files.some((name) => wasTouchedOrRemoved(repository.root, name, turns));
  return hasSameFiles || hasUndone || !hasHostedAnother(history, repository, held);
}

/** While work is handed over, clearing the tree that it came from takes nothing away from the task. */
export function noteHandOver(
  { home, session_id, records }: WorkHistory,
  found: Survey,
  work: WorkspaceView,
  isHandedOver = true,
): void {
  const { repository, branch } = found;
  const place = { workTreeId: workTreeId(home, repository), git_branch: branch?.name ?? repository.branch };
  const earlier = applicationsOf(home, session_id).find(
    (each) => each.workTreeId === place.workTreeId && each.git_branch === place.git_branch,
  );
  noteApplication(home, session_id, {
    ...place,
    event_id: work.event_id,
    after: Math.max(records[0]?.position ?? 0, work.position),
    atMs: Date.now(),
    root: repository.root,
    outcome: earlier?.outcome,
    isHandedOver,
  });
}

/** Work that is not `current` is kept as stale, unless it is to `replace` the latest. */
export async function recordWork(
  client: Client,
  history: WorkHistory,
  found: Survey,
  replace = false,
): Promise<RecordedWork> {
  const { home, session_id, branch_id, latest } = history;
  const { repository, folder, capture, failure, held } = found;
  const work_tree_id = workTreeId(home, repository);
  const recorded = await client.recordWorkspace({
    session_id,
    branch: branch_id,
    at: new Date().toISOString(),
    ...(capture?.state ?? { ...(await bareState(found)), unrecorded: failure?.message }),
    work_tree_id,
    work_tree: repository.root,
    folder,
    parent: parentOf(history, found),
    replace,
    ...(capture?.content && {
      content_base64: capture.content.toString("base64"),
      objects: capture.objects,
      earlier: capture.earlier,
      reuses: latest?.event_id,
    }),
  });
  // The same work came from another tree, so nothing in the store says that this one has it too.
  if (recorded.work_tree_id !== work_tree_id && held?.work.event_id !== recorded.event_id) {
    noteApplication(home, session_id, {
      event_id: recorded.event_id,
      after: history.records[0]?.position ?? recorded.position,
      atMs: Date.now(),
      root: repository.root,
      workTreeId: work_tree_id,
      git_branch: recorded.git_branch,
    });
  }
  return recorded;
}

function parentOf({ latest }: WorkHistory, { standing, held }: Survey): string | null {
  if (standing === "current") return latest?.event_id ?? null;
  // A tree that had the latest work and is not current has left it, as by a switch to another git branch.
  return held === undefined || held.work.event_id === latest?.event_id ? null : held.work.event_id;
}

/** No more than where HEAD is. The store puts the latest work in its place, if there is any. */
async function bareState({ repository }: Survey): Promise<WorkspaceState> {
  const { root, head, branch } = repository;
  const tree = await treeOf(new Git(root), head);
  const nothing = { unpushed_commits: 0, changed_files: [], withheld_files: [] };
  return { base_commit: head, head_commit: head, tree, git_branch: branch, ...nothing };
}
