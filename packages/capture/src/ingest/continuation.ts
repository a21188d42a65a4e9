// The one hard question of an import: given the last event that a conversation shares with the store, where does its
// next one go?
import type { LogEvent } from "@agent-continuity/core/events/event";
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { RunView } from "@agent-continuity/core/wire/runs";

/** Where a stored event is. */
export interface Place {
  event_id: string;
  branch_id: string;
  position: number;
  run_id: string | null;
}

export interface Writer {
  user: string;
  agent: string;
  conversationId: string | undefined;
}

/** What the store has around a place. */
export interface Surroundings {
  runs: readonly RunView[];
  branches: readonly BranchView[];
  /** The first events that follow it on its branch. */
  following: readonly LogEvent[];
}

export type Continuation =
  /** It was copied from another conversation up to here. */
  | { kind: "fork" }
  /** It went on differently before: the file was edited, or the agent dropped its later turns. */
  | { kind: "diverged" }
  /** `run` is the conversation's latest, which only takes new turns while it is `current`. */
  | { kind: "goes_on"; branchId: string; run: string | undefined; current: boolean };

export function continuationAfter(place: Place, writer: Writer, around: Surroundings): Continuation {
  const run = around.runs.find(({ run_id }) => run_id === place.run_id);
  if (!run) return { kind: "goes_on", branchId: place.branch_id, run: undefined, current: false };
  if (!isOfConversation(run, writer)) return { kind: "fork" };

  const ownRuns = new Set(around.runs.filter((other) => isOfConversation(other, writer)).map(({ run_id }) => run_id));
  const said = around.following.filter(isContent);
  if (said.some(({ run_id }) => run_id !== null && ownRuns.has(run_id))) return { kind: "diverged" };

  const branchId = openBranch(place.branch_id, writer, around.branches);
  const overtaken = around.runs.some((other) => other.branch_id === branchId && other.position > run.position);
  const sidelined = around.branches.some(({ branch_id, reason }) => branch_id === branchId && reason === "late");
  const undisturbed = branchId === place.branch_id && said.length === 0 && !overtaken && !run.fenced;
  const mine = run.user === writer.user;
  const current = mine && (sidelined || (undisturbed && run.stop_reason === null));
  return { kind: "goes_on", branchId, run: mine ? run.run_id : undefined, current };
}

export function isOfConversation(run: RunView, { conversationId }: Writer): boolean {
  return run.source?.conversation_id === conversationId;
}

export function isContent({ type }: LogEvent): boolean {
  return type.startsWith("message.") || type.startsWith("tool.");
}

export function isHeldBy({ lease }: BranchView, { user, agent }: Writer): boolean {
  return lease?.user === user && lease.agent === agent;
}

/** A conversation that a lease pushed onto a side branch comes back once no one else holds the lease. */
function openBranch(branchId: string, writer: Writer, branches: readonly BranchView[]): string {
  const side = branches.find(({ branch_id, reason }) => branch_id === branchId && reason === "late");
  const parent = branches.find(({ branch_id }) => branch_id === side?.parent_branch_id);
  return parent && (parent.lease === null || isHeldBy(parent, writer)) ? parent.branch_id : branchId;
}
