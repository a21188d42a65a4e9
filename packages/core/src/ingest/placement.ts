// The one hard question of an import: given the last event that a conversation shares with the store, where does its
// next one go?
import { segmentsOf, writerOf } from "../log/ancestry.ts";
import { type Branch, isSideBranch, sameHolder } from "../session/branch.ts";
import { isFenced } from "../session/lease.ts";
import type { Run } from "../session/run.ts";
import type { IngestRequest, Place } from "./compare.ts";

/** What the store knows of the session. */
export interface Surroundings {
  /** The caller. */
  user: string;
  /** Oldest first. Each one's `user` is whoever answers for it in this store. */
  runs: readonly Run[];
  branches: readonly Branch[];
  /** The runs that said or did something on the shared event's branch, after it. */
  runsSince: readonly string[];
}

/** The branch and the run that take the next event. `run` takes a new turn only while it is `current`. */
export interface Placement {
  branch_id: string | undefined;
  run: Pick<Run, "run_id" | "work_tree" | "git_branch"> | undefined;
  current: boolean;
}

type Speaker = Pick<IngestRequest, "agent" | "conversation_id" | "work_tree" | "git_branch">;

/**
 * `fork`: it was copied from another conversation up to there.
 * `rewind`: it went on differently before, so the file was edited, or the agent dropped its later turns.
 */
export function placementAfter(shared: Place, speaker: Speaker, around: Surroundings): Placement | "fork" | "rewind" {
  const { user, runs, branches, runsSince } = around;
  const run = runs.find(({ run_id }) => run_id === shared.run_id);
  if (!run) return { branch_id: shared.branch_id, run: undefined, current: false };
  if (!isOfConversation(run, speaker)) return "fork";
  if (runs.some((other) => runsSince.includes(other.run_id) && isOfConversation(other, speaker))) return "rewind";

  const branch = openBranch(shared.branch_id, { user, agent: speaker.agent }, branches);
  if (!branch || run.user !== user) return { branch_id: branch?.branch_id, run: undefined, current: false };
  const { branch_id } = branch;
  const isOvertaken =
    runsSince.length > 0 || runs.some((one) => one.branch_id === branch_id && one.position > run.position);
  const goesOn = branch_id === shared.branch_id && !isOvertaken && !isFenced(branch, run) && run.stop_reason === null;
  return { branch_id, run, current: goesOn || branch.reason === "late" };
}

/** A conversation that a lease pushed onto a side branch comes back once no one else holds the lease. */
function openBranch(branchId: string, writer: Pick<Run, "user" | "agent">, branches: readonly Branch[]) {
  const branch = branches.find(({ branch_id }) => branch_id === branchId);
  if (branch?.reason !== "late") return branch;
  const parent = branches.find(({ branch_id }) => branch_id === segmentsOf(branch).at(-2)?.branch_id);
  return parent && (parent.lease === null || sameHolder(parent.lease, writer)) ? parent : branch;
}

export function isOfConversation(run: Run, { conversation_id }: Speaker): boolean {
  return run.source?.conversation_id === conversation_id;
}

/** A run has one place, so a conversation that goes to another work tree or git branch begins a new one. */
export function hasMoved(run: NonNullable<Placement["run"]>, speaker: Speaker): boolean {
  return (["work_tree", "git_branch"] as const).some((key) => run[key] && speaker[key] && run[key] !== speaker[key]);
}

/** The run that takes what was missed before `next`: the conversation's latest that has that event in its history. */
export function runForGap(next: Place, speaker: Speaker, { user, runs, branches }: Surroundings): Run | undefined {
  const hosts = branches.filter((branch) =>
    isSideBranch(branch) ? branch.branch_id === next.branch_id : writerOf(branch, next.position) === next.branch_id,
  );
  return runs.findLast(
    (run) =>
      run.user === user && isOfConversation(run, speaker) && hosts.some(({ branch_id }) => branch_id === run.branch_id),
  );
}
