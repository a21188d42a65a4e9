import * as z from "zod";
import { id, name, role, sessionStatus, stopReason, timestamp, title, visibility } from "../events/fields.ts";
import { sessionBodies } from "../events/session-bodies.ts";
import { leaseView } from "./branches.ts";
import { inSession, onBranch, type OperationSchema, stamp, sharedOnly } from "./operation.ts";

export const sessionView = z.object({
  session_id: id("sess"),
  /** The caller's current branch. */
  branch_id: id("br"),
  title: z.string(),
  status: sessionStatus,
  project: z.string(),
  visibility,
  owner: z.string(),
  /** The agent and the user of the latest run. */
  agent: z.string().nullable(),
  user: z.string().nullable(),
  stop_reason: stopReason.nullable(),
  /** When the usage limit that stopped it resets, if its agent said. That may have passed. */
  resets_at: timestamp.nullable(),
  /** What to type in a terminal to carry on with another agent, while a usage limit has it stopped. */
  continue_command: z.string().nullable(),
  /** Where it was last worked on, on that machine. `folder` is within the work tree, and empty for its top. */
  work_tree: z.string().nullable(),
  folder: z.string().nullable(),
  git_branch: z.string().nullable(),
  lease: leaseView.nullable(),
  /** A handoff that nobody has taken up yet. */
  handoff: z
    .object({
      from: z.string(),
      to: z.string().nullable(),
      note: z.string().nullable(),
      branch_id: id("br"),
      at: timestamp,
      /** A declined handoff has come back: it is `from` whoever declined it, and its `note` is their reason. */
      answer: z.enum(["accepted", "declined"]).optional(),
    })
    .nullable(),
  /** Where the session went, if it was pushed to another store. */
  moved_to: z.string().nullable(),
  created_at: timestamp,
  updated_at: timestamp,
});

export type SessionView = z.infer<typeof sessionView>;

export const sessionOperations = {
  whoami: {
    summary: "Who the caller is, and which store this is",
    role: "reader",
    input: z.strictObject({}),
    output: z.object({
      user: z.string(),
      role,
      projects: z.array(z.string()).nullable(),
      /** Null for a caller who needs no token. */
      token_created_at: timestamp.nullable(),
      store_id: id("store"),
      version: z.string(),
    }),
  },
  createSession: {
    summary: "Create a session, or return the one that has this id",
    role: "writer",
    input: z.strictObject({
      session_id: id("sess").optional(),
      title,
      project: name.default("default"),
      visibility: visibility.default("project"),
      at: timestamp.optional(),
      /** Start again a session that was deleted or pruned. Without this, its id is refused as `gone`. */
      revive: z.boolean().default(false),
    }),
    output: sessionView.extend({ created: z.boolean() }),
  },
  listSessions: {
    summary: "List sessions, the most recently active first",
    role: "reader",
    input: z.strictObject({
      status: sessionStatus.optional(),
      project: name.optional(),
      /** Owned by this user. */
      user: name.optional(),
      /** Last active at or after this time. */
      since: timestamp.optional(),
      /** In which this agent has had a run. */
      agent: name.optional(),
      /** Whose latest run stopped for one of these reasons. */
      stop_reason: z.array(stopReason).min(1).optional(),
      /** Active, and more than one question that changed nothing. */
      open: z.boolean().default(false),
      /** Waiting for the caller to take up a handoff. */
      for_me: z.boolean().default(false),
      /** Owned by the caller, or ever handed to them. */
      mine: z.boolean().default(false),
      shared_only: sharedOnly,
      /** Archived and moved sessions too. */
      all: z.boolean().default(false),
      limit: z.number().int().min(1).max(1000).default(50),
      /** The `next` of the page before. */
      after: z.string().max(100).optional(),
    }),
    output: z.object({ sessions: z.array(sessionView), next: z.string().nullable() }),
  },
  getSession: { summary: "Show a session", role: "reader", input: inSession, output: sessionView },
  updateSession: {
    summary: "Rename, complete, archive, reopen, share or unshare a session",
    role: "writer",
    input: inSession.extend({
      title: title.optional(),
      status: sessionStatus.optional(),
      visibility: visibility.optional(),
    }),
    output: sessionView,
  },
  handOff: {
    summary: "Offer a branch to another agent or user, and release the caller's lease on it",
    role: "writer",
    input: onBranch.extend({
      ...stamp,
      ...sessionBodies["handoff.offered"].shape,
      /** Only refuse what would be refused, and change nothing. */
      dry_run: z.boolean().default(false),
    }),
    output: sessionView,
  },
  answerHandoff: {
    summary: "Accept, decline or dismiss the handoff that is waiting",
    role: "writer",
    input: inSession.extend({
      ...stamp,
      ...sessionBodies["handoff.answered"].shape,
      /** The `at` of the handoff that is meant. The answer is refused if another has taken its place. */
      offered_at: timestamp.optional(),
    }),
    output: sessionView,
  },
  completeId: {
    summary: "List up to 20 ids of sessions, runs, artifacts or snapshots that start with a prefix",
    role: "reader",
    input: z.strictObject({ prefix: z.string().regex(/^(?:sess|run|art|snap)_[0-9a-f]{0,32}$/) }),
    output: z.object({ ids: z.array(z.string()) }),
  },
} satisfies Record<string, OperationSchema>;
