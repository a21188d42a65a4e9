// Who may write to a branch. `now` is always the database's clock.
import { ContinuityError } from "../errors.ts";
import type { LeaseView } from "../wire/branches.ts";
import { type Branch, type Holder, type Lease, sameHolder } from "./branch.ts";

export type Refusal = { kind: "held"; lease: LeaseView } | { kind: "fenced" };

/** An expired lease still stands until an event ends it, so `expired` admits the writer only after that event. */
export type Admission = { kind: "admitted" } | { kind: "expired"; lease: Lease } | Refusal;

/** A run, or with no `position` one that is about to begin. */
export type Appender = Holder & { position?: number };

export function admit(branch: Branch, writer: Appender, now: string): Admission {
  // Fencing first: a replaced run must stop, and "held" would invite it to wait and try again.
  if (isFenced(branch, writer)) return { kind: "fenced" };
  if (!branch.lease || sameHolder(branch.lease, writer)) return { kind: "admitted" };
  const lease = liveLease(branch, now);
  return lease ? { kind: "held", lease } : { kind: "expired", lease: branch.lease };
}

/** A write that needs no run passes for the holder's user, whatever the agent. */
export function assertUserMayWrite(branch: Branch, user: string, now: string): void {
  const lease = liveLease(branch, now);
  if (lease && lease.user !== user) throw refusalError(branch, { kind: "held", lease });
}

export function isFenced(branch: Branch, writer: Appender): boolean {
  return branch.fences.some((fence) => sameHolder(fence, writer) && (writer.position ?? Infinity) < fence.position);
}

export function leaseView(branch: Branch, { lease_id, user, agent, ttl_seconds }: Lease): LeaseView {
  const expires_at = new Date(Date.parse(branch.renewed_at) + ttl_seconds * 1000).toISOString();
  return { lease_id, user, agent, expires_at };
}

export function liveLease(branch: Branch, now: string): LeaseView | null {
  const lease = branch.lease && leaseView(branch, branch.lease);
  return lease && lease.expires_at > now ? lease : null;
}

export function refusalError(branch: Branch, refusal: Refusal): ContinuityError {
  if (refusal.kind === "fenced") {
    return new ContinuityError(
      "fenced",
      `This run lost its lease on branch ${branch.name}, and may not write to it again.`,
      {
        hint: "Begin a new run.",
      },
    );
  }
  const { user, agent, expires_at } = refusal.lease;
  return new ContinuityError(
    "lease_held",
    `Branch ${branch.name} is leased to ${agent} (${user}) until ${expires_at}.`,
    {
      hint: "Wait, work on a branch of your own (branch-create), or take over (lease-acquire --force).",
    },
  );
}
