// What happens to sessions, branches and leases: the events that the server writes for a command.
import * as z from "zod";
import { branchReason, count, id, name, position, sessionStatus, sha256, title, visibility } from "./fields.ts";

const itemId = z.string().regex(/^[a-z]\d{1,10}(?:\.\d{1,10}){0,3}$/, "must be an item's id, such as r12 or p40.2");

/** All `session.*` events, and erasures, are on the branch `main`. */
export const sessionBodies = {
  /** Without a `kind` it is a task. */
  "session.created": z.strictObject({ title, project: name, visibility, kind: z.literal("note").optional() }),
  "session.renamed": z.strictObject({ title }),
  "session.status_changed": z.strictObject({ status: sessionStatus }),
  "session.visibility_changed": z.strictObject({ visibility }),
  "session.transferred": z.strictObject({ to: name }),
  /** The session came from another store. Up to `heads`, its authors are only claimed to be `authors`. */
  "session.moved": z.strictObject({
    from_store_id: id("store"),
    project: name,
    heads: z.record(id("br"), position),
    authors: z.record(id("usr"), name),
  }),
  /** The session went to another store, and this copy takes no more writes. Null undoes a move that failed. */
  "session.sealed": z.strictObject({ moved_to: z.string().max(2000).nullable() }),
  /** Commits to what is left of each erased body, and lets the store know the erased text if it comes back. */
  "erasure.applied": z.strictObject({
    remainders: z.array(z.strictObject({ event_id: id("evt"), body_digest: sha256 })),
    blobs: z.array(sha256),
    /** The blob that holds the fingerprints' key. No route serves it. */
    key_sha256: sha256,
    fingerprints: z.array(z.strictObject({ length: count, rolling: count, mac: sha256 })),
  }),

  "branch.created": z.strictObject({
    name,
    parent_branch_id: id("br"),
    fork_position: position,
    reason: branchReason,
    /** Whether it became its author's current branch. */
    switched: z.boolean(),
    snapshot_id: id("snap").optional(),
  }),
  "branch.switched": z.strictObject({}),
  /** Names another branch as it was at a position, and copies nothing of it. `note` says why. */
  "branch.merged": z.strictObject({
    from_branch_id: id("br"),
    from_position: position,
    note: z.string().max(20_000).optional(),
    by: z.literal("agent").optional(),
  }),

  /** These three are in sessions of the kind `note`. A note is forgotten by archiving its session. */
  "note.written": z.strictObject({ text: z.string(), by: z.literal("agent").optional() }),
  "note.confirmed": z.strictObject({}),
  "note.declined": z.strictObject({ offer_id: id("offer") }),

  "lease.acquired": z.strictObject({ lease_id: id("lease"), agent: name, ttl_seconds: z.number().int().min(1) }),
  /** For any reason but `released`, the holder's runs on the branch are fenced off for good. */
  "lease.ended": z.strictObject({ lease_id: id("lease"), reason: z.enum(["released", "expired", "taken_over"]) }),

  "checkpoint.noted": z.strictObject({
    summary: z.string().optional(),
    decisions: z.array(z.string()).default([]),
    next_actions: z.array(z.string()).default([]),
    goal: z.string().optional(),
    rules: z.array(z.string()).optional(),
    /** The ids of items that are wrong or no longer hold. */
    drop: z.array(itemId).optional(),
    /** The ids of items that are finished. */
    done: z.array(itemId).optional(),
    /** Set when an agent wrote the note. An agent cannot end what a person stated. */
    by: z.literal("agent").optional(),
  }),
  "handoff.offered": z.strictObject({ to: name.optional(), note: z.string().max(20_000).optional() }),
  /** An accepted handoff waits for its author alone, a declined one for its sender, and a dismissed one for nobody. */
  "handoff.answered": z.strictObject({
    answer: z.enum(["accepted", "declined", "dismissed"]),
    note: z.string().max(20_000).optional(),
  }),
};
