import * as z from "zod";
import { branchReason, id, name, position, sha256, timestamp } from "../events/fields.ts";
import { inSession, onBranch, type OperationSchema } from "./operation.ts";

export const leaseView = z.object({
  lease_id: id("lease"),
  user: z.string(),
  agent: z.string(),
  expires_at: timestamp,
});

export const branchView = z.object({
  branch_id: id("br"),
  name: z.string(),
  parent_branch_id: id("br").nullable(),
  /** The last position that it shares with its parent; 0 for `main`. */
  fork_position: position,
  reason: branchReason.nullable(),
  head_position: position,
  head_hash: sha256,
  /** Null once it has expired. */
  lease: leaseView.nullable(),
  created_at: timestamp,
});

export type LeaseView = z.infer<typeof leaseView>;
export type BranchView = z.infer<typeof branchView>;

const sessionBranch = branchView.extend({ session_id: id("sess") });
const sessionLease = leaseView.extend({ session_id: id("sess"), branch_id: id("br") });

export const branchOperations = {
  createBranch: {
    summary: "Fork a branch at its head, a position, an event or a snapshot; or return the branch that has this id",
    role: "writer",
    input: onBranch.extend({
      branch_id: id("br").optional(),
      name,
      position: position.min(1).optional(),
      /** The last event to share, on whichever branch it is. */
      after_event_id: id("evt").optional(),
      /** Fork at this snapshot, which the caller may load and which is not terminal. */
      snapshot_id: id("snap").optional(),
      reason: branchReason.exclude(["late", "snapshot"]).default("manual"),
      switch: z.boolean().default(true),
      at: timestamp.optional(),
    }),
    output: sessionBranch,
  },
  listBranches: {
    summary: "List a session's branches, oldest first",
    role: "reader",
    input: inSession,
    output: z.object({ session_id: id("sess"), current_branch_id: id("br"), branches: z.array(branchView) }),
  },
  switchBranch: {
    summary: "Make a branch the caller's current one",
    role: "writer",
    input: inSession.extend({ branch: name }),
    output: sessionBranch,
  },
  acquireLease: {
    summary: "Take a branch's lease, or renew one's own",
    role: "writer",
    input: onBranch.extend({
      lease_id: id("lease").optional(),
      agent: name,
      ttl_seconds: z
        .number()
        .int()
        .min(1)
        .max(30 * 86_400)
        .default(1800),
      /** Take over from any holder, whose runs are then fenced off. */
      force: z.boolean().default(false),
    }),
    output: sessionLease,
  },
  releaseLease: {
    summary: "Give up a lease. With no lease on the branch, nothing happens",
    role: "writer",
    input: onBranch.extend({ agent: name }),
    output: z.object({
      session_id: id("sess"),
      branch_id: id("br"),
      released: z.boolean(),
      lease_id: id("lease").nullable(),
      expires_at: timestamp.nullable(),
    }),
  },
} satisfies Record<string, OperationSchema>;
