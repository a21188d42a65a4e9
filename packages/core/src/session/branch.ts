import type { LogEvent } from "../events/event.ts";
import type { BranchReason } from "../events/fields.ts";
import { type Segment, segmentsOf } from "../log/ancestry.ts";

export const MAIN_BRANCH = "main";

export interface Holder {
  user: string;
  agent: string;
}

export interface Lease extends Holder {
  lease_id: string;
  ttl_seconds: number;
}

/** What every event moves. */
export interface BranchHead {
  head_position: number;
  head_hash: string;
  written_at: string;
  /** The last write of the lease's holder, which the lease's length counts from. */
  renewed_at: string;
}

export interface Branch extends BranchHead {
  branch_id: string;
  name: string;
  reason: BranchReason | null;
  fork_position: number;
  ancestry: Segment[];
  created_epoch: number;
  created_at: string;
  lease: Lease | null;
  /** Each holder that lost the lease, and where. Its runs from before that position may write no more. */
  fences: (Holder & { position: number })[];
}

export function startMainBranch(event: LogEvent<"session.created">, epoch: number): Branch {
  return { ...newBranch(event, epoch), name: MAIN_BRANCH, reason: null, ancestry: [] };
}

export function startFork(event: LogEvent<"branch.created">, epoch: number, parent: Branch): Branch {
  const ancestry = segmentsOf({ ...parent, head_position: event.fork_position });
  return { ...newBranch(event, epoch), name: event.name, reason: event.reason, ancestry };
}

function newBranch(event: LogEvent, epoch: number): Omit<Branch, "name" | "reason" | "ancestry"> {
  return {
    branch_id: event.branch_id,
    fork_position: event.position - 1,
    created_epoch: epoch,
    created_at: event.at,
    lease: null,
    fences: [],
    head_position: event.position,
    head_hash: event.hash,
    written_at: event.recorded_at,
    renewed_at: event.recorded_at,
  };
}

export function evolveBranch(branch: Branch, event: LogEvent): Branch {
  const next = { ...branch, head_position: event.position, head_hash: event.hash, written_at: event.recorded_at };
  if (event.type === "lease.acquired") {
    next.lease = { lease_id: event.lease_id, user: event.author, agent: event.agent, ttl_seconds: event.ttl_seconds };
  }
  if (event.type === "lease.ended" && branch.lease) {
    const { user, agent } = branch.lease;
    next.lease = null;
    if (event.reason !== "released") {
      const others = branch.fences.filter((fence) => !sameHolder(fence, { user, agent }));
      next.fences = [...others, { user, agent, position: event.position }];
    }
  }
  if (!next.lease || next.lease.user === event.author) next.renewed_at = event.recorded_at;
  return next;
}

export function sameHolder(one: Holder, other: Holder): boolean {
  return one.user === other.user && one.agent === other.agent;
}

/** A subagent's branch, or one of late records, is never where its user carries on. */
export function isSideBranch(branch: Branch): boolean {
  return branch.reason === "subagent" || branch.reason === "late";
}
