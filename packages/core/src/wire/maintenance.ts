import * as z from "zod";
import { count, id, position, sessionStatus, sha256, timestamp } from "../events/fields.ts";
import { LIMITS } from "../limits.ts";
import { inSession, type OperationSchema } from "./operation.ts";

export const finding = z.object({
  kind: z.enum([
    "changed_body",
    "broken_chain",
    "missing_event",
    "wrong_head",
    "missing_blob",
    "changed_blob",
    "unknown_head",
  ]),
  session_id: id("sess").nullable(),
  branch_id: id("br").nullable(),
  position: position.nullable(),
  message: z.string(),
});

const erasedEvent = z.object({ event_id: id("evt"), branch_id: id("br"), position, type: z.string() });

const erasure = z.object({
  session_id: id("sess"),
  applied: z.boolean(),
  /** With `whole`, all of its text goes. Otherwise the rest stays readable. */
  events: z.array(erasedEvent.extend({ whole: z.boolean() })),
  /** Content that holds the text, and so goes whole. */
  blobs: z.array(erasedEvent.extend({ sha256 })),
  /** Where the text stays, or may: in a field that the history rests on, or in someone else's snapshot. */
  kept: z.array(erasedEvent.extend({ reason: z.string() })),
});

const removal = z.object({
  session_id: id("sess"),
  /** Null for someone else's private session. */
  title: z.string().nullable(),
  status: sessionStatus,
  events: count,
  snapshots: count,
  written_at: timestamp,
});

export const restored = z.object({
  sessions: count,
  events: count,
  /** Sessions that the store had already, and that were left as they are. */
  skipped: z.array(id("sess")),
  /** Sessions that had been deleted or pruned here. */
  revived: z.array(id("sess")),
  /** Sessions that had been begun again here. What they gained since now follows the backup's history. */
  merged: z.array(id("sess")),
  /** Sessions that the backup has as deleted or pruned, and that capture had begun again here. */
  removed: z.array(id("sess")),
});

export const arrived = z.object({
  session_id: id("sess"),
  project: z.string(),
  events: count,
  /** False when an earlier attempt had already brought it. */
  added: z.boolean(),
});

export type Restored = z.infer<typeof restored>;
export type Arrived = z.infer<typeof arrived>;
export type Finding = z.infer<typeof finding>;
export type Erasure = z.infer<typeof erasure>;
export type Removal = z.infer<typeof removal>;

const apply = z.boolean().default(false);
const texts = z.array(z.string()).max(LIMITS.requestEvents);
/** Why the embedded store's files still hold what was taken out, if they do. */
const warning = z.string().nullable();

export const maintenanceOperations = {
  verify: {
    summary: "Recompute the hash chains of one session, or of all that the caller may read, from the stored bytes",
    role: "reader",
    input: z.strictObject({
      session_id: id("sess").optional(),
      /** A head hash that was kept elsewhere. The history must still contain it. */
      expect_head: sha256.optional(),
    }),
    output: z.object({ valid: z.boolean(), sessions: count, events: count, findings: z.array(finding) }),
  },
  erase: {
    summary: "Erase one event's text, or a text wherever it stands in a session. Without `apply`, a preview",
    role: "writer",
    input: inSession.extend({ event_id: id("evt").optional(), text: z.string().optional(), apply }),
    output: erasure.extend({ warning }),
  },
  eraseEverywhere: {
    summary: "Erase a text from every session that the caller may, a page at a time. Without `apply`, a preview",
    role: "writer",
    /** `after` is the `next` of the page before. */
    input: z.strictObject({ text: z.string(), apply, after: id("sess").optional() }),
    output: z.object({
      searched: count,
      /** Those that hold the text, or may. With `refused`, the session was left as it is, for that reason. */
      sessions: z.array(erasure.extend({ project: z.string(), owner: z.string(), refused: z.string().nullable() })),
      next: id("sess").nullable(),
      warning,
    }),
  },
  scrubTexts: {
    summary: "Take a session's erased texts out of texts that a client holds, such as in its spool",
    role: "writer",
    input: inSession.extend({ texts }),
    output: z.object({ texts: z.array(z.string()) }),
  },
  scrubRunTexts: {
    summary: "Take the erased texts of a run's session out of texts that a client holds",
    role: "writer",
    input: z.strictObject({ run_id: id("run"), texts }),
    output: z.object({ texts: z.array(z.string()) }),
  },
  deleteSession: {
    summary: "Remove a session for good, leaving a tombstone. Without `apply`, a preview",
    role: "writer",
    input: inSession.extend({ apply }),
    output: removal.extend({ applied: z.boolean(), warning }),
  },
  sealSession: {
    summary: "Close a session to writes because it moves to another store, or with null open it again",
    role: "writer",
    input: inSession.extend({ moved_to: z.url().max(2000).nullable() }),
    output: z.object({ session_id: id("sess"), moved_to: z.string().nullable() }),
  },
  prune: {
    summary: "Remove completed and archived sessions that are past their retention. Without `apply`, a preview",
    role: "admin",
    input: z.strictObject({ apply, include_snapshots: z.boolean().default(false) }),
    output: z.object({
      applied: z.boolean(),
      sessions: z.array(removal),
      /** Past their retention, and kept for their snapshots. */
      spared: z.array(removal),
      /** Idle for longer than `retention.idle_archive_days`. */
      archived: z.array(removal),
      warning,
    }),
  },
  rebuild: {
    summary: "Make every projection again from the log",
    role: "admin",
    input: z.strictObject({}),
    output: z.object({ sessions: count, failed: z.array(z.object({ session_id: id("sess"), message: z.string() })) }),
  },
} satisfies Record<string, OperationSchema>;
