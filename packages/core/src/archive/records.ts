// The lines of a backup, or of one session on its way to another store. docs/stored-format.md describes them.
import * as z from "zod";
import { count, id, name, position, role, sha256, timestamp } from "../events/fields.ts";

export const ARCHIVE_FORMAT = "agent-continuity-archive";
export const ARCHIVE_VERSION = 1;

/** Leaves a restored session room to go on. */
const epoch = z
  .number()
  .int()
  .min(1)
  .max(2 ** 30);

export const archiveRecord = z.discriminatedUnion("record", [
  z.strictObject({
    record: z.literal("header"),
    format: z.literal(ARCHIVE_FORMAT),
    version: z.literal(ARCHIVE_VERSION),
    store_id: id("store"),
    created_at: timestamp,
  }),
  z.strictObject({ record: z.literal("user"), user_id: id("usr"), name }),
  z.strictObject({
    record: z.literal("token"),
    token_id: id("tok"),
    token_hash: sha256,
    user_id: id("usr"),
    role,
    projects: z.array(name).nullable(),
    created_at: timestamp,
    expires_at: timestamp.nullable(),
    revoked_at: timestamp.nullable(),
  }),
  z.strictObject({ record: z.literal("setting"), key: name, value: z.json() }),
  z.strictObject({
    record: z.literal("tombstone"),
    session_id: id("sess"),
    epoch,
    project: name,
    owner: name,
    reason: z.enum(["deleted", "pruned"]),
    removed_by: name,
    removed_at: timestamp,
  }),
  /** Its events and blobs follow. */
  z.strictObject({ record: z.literal("session"), session_id: id("sess") }),
  z.strictObject({
    record: z.literal("event"),
    store_id: id("store"),
    session_id: id("sess"),
    branch_id: id("br"),
    position: position.min(1),
    epoch,
    event_id: id("evt"),
    type: name,
    version: z.number().int().min(1).max(32_767),
    run_id: id("run").nullable(),
    author_id: id("usr"),
    occurred_at: timestamp,
    recorded_at: timestamp,
    body_digest: sha256,
    hash: sha256,
    erased: z.boolean(),
    salt: z.string().regex(/^[0-9a-f]{32}$/),
    body: z.string(),
  }),
  z.strictObject({ record: z.literal("blob"), session_id: id("sess"), sha256, content_base64: z.string() }),
  /** Counts and hashes all the lines before it, so that a cut or an edit shows. */
  z.strictObject({ record: z.literal("end"), records: count, sha256 }),
]);

export type ArchiveRecord<Kind extends string = string> = Extract<z.infer<typeof archiveRecord>, { record: Kind }>;
