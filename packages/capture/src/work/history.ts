// A branch's recorded work, and which of it each work tree on this machine has had.
import type { Client } from "@agent-continuity/client/client";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import type { WorkTree } from "@agent-continuity/home/work-tree";
import type { BranchState } from "./leases.ts";
import { applicationsOf, workTreeId } from "./applications.ts";

export interface WorkHistory extends BranchState {
  home: string;
  latest: WorkspaceView | null;
  /** The recent records, stale ones too, newest first. */
  records: WorkspaceView[];
  /** The objects of the latest work, which need not be sent again. */
  stored: Set<string>;
  hasErasures: boolean;
}

/** That a work tree had some recorded work on a git branch, because it was recorded there or applied there. */
export interface Holding {
  work: WorkspaceView;
  root: string | undefined;
  workTreeId: string | undefined;
  git_branch: string | null;
  /** Its place among the branch's events, and on the clock. */
  position: number;
  atMs: number;
  /** The task was handed over with this work, and the tree has recorded nothing since. */
  isHandedOver?: boolean | undefined;
}

export async function readHistory(client: Client, state: BranchState): Promise<WorkHistory> {
  const onBranch = { session_id: state.session_id, branch: state.branch_id };
  const [{ workspace: latest, objects, has_erasures }, { workspaces }] = await Promise.all([
    client.getWorkspace({ ...onBranch, objects: true }),
    client.listWorkspaces(onBranch),
  ]);
  const isListed = latest === null || workspaces.some(({ event_id }) => event_id === latest.event_id);
  const records = (isListed ? workspaces : [latest, ...workspaces]).toReversed();
  return { ...state, home: client.home, latest, records, stored: new Set(objects), hasErasures: has_erasures === true };
}

/** Newest first. */
export function holdings({ home, session_id, records }: WorkHistory): Holding[] {
  const recorded = records.map((work) => {
    const { work_tree: root, work_tree_id, git_branch, position, at } = work;
    return { work, root, workTreeId: work_tree_id, git_branch, position, atMs: Date.parse(at) };
  });
  const applied = applicationsOf(home, session_id).flatMap(({ event_id, after, ...application }) => {
    const work = records.find((record) => record.event_id === event_id);
    return work ? [{ ...application, work, position: after + 0.5 }] : [];
  });
  return [...recorded, ...applied].sort((one, other) => other.position - one.position);
}

/** What a tree last had on this git branch, or else on any. */
export function heldIn(history: WorkHistory, tree: WorkTree, gitBranch: string | null): Holding | undefined {
  const id = workTreeId(history.home, tree);
  // Work that names no tree was recorded by the first release, or by a script, and its author must stand for one.
  const own = holdings(history).filter((held) =>
    held.workTreeId === undefined ? held.work.author === history.user : held.workTreeId === id,
  );
  return own.find((held) => held.git_branch === gitBranch) ?? own[0];
}

/** The newest work that both grew from. */
export function commonWork(
  { records }: WorkHistory,
  one: WorkspaceView,
  other: WorkspaceView,
): WorkspaceView | undefined {
  const lineOf = (work: WorkspaceView | undefined): WorkspaceView[] =>
    work
      ? [work, ...lineOf(records.find((each) => each.event_id === work.parent && each.position < work.position))]
      : [];
  const ancestors = new Set(lineOf(one).map(({ event_id }) => event_id));
  return lineOf(other).find(({ event_id }) => ancestors.has(event_id));
}
