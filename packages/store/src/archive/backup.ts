import type { Readable } from "node:stream";
import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Session } from "@agent-continuity/core/session/session";
import { sql, type SqlBool } from "kysely";
import { assertStoreAdmin, type Caller } from "../access/caller.ts";
import { listBlobs, readBlob } from "../attachments/blobs.ts";
import { storedSessionEvents } from "../log/stored.ts";
import type { Db } from "../schema.ts";
import { findSession } from "../sessions/load.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";
import type { Store } from "../store.ts";
import { encodeArchive } from "./codec.ts";

/**
 * The whole store as it stood at one moment. Since the log only grows, each session's epoch at that moment says which
 * events belong, and no transaction has to stay open while they are read.
 */
export async function backUp({ id, db }: Store, caller: Caller): Promise<Readable> {
  assertStoreAdmin(caller);
  const { sessions, preamble } = await db
    .transaction()
    .setIsolationLevel("repeatable read")
    .execute(async (moment) => ({
      sessions: (await moment.selectFrom("sessions").select(SESSION_COLUMNS).orderBy("session_id").execute()).map(
        toSession,
      ),
      preamble: await storeRecords(moment),
    }));

  async function* records(): AsyncGenerator<ArchiveRecord> {
    yield* preamble;
    for (const session of sessions) yield* sessionRecords(db, session);
  }
  return encodeArchive(id, records());
}

async function storeRecords(db: Db): Promise<ArchiveRecord[]> {
  const users = await db.selectFrom("users").selectAll().execute();
  const tokens = await db.selectFrom("tokens").selectAll().execute();
  const settings = await db.selectFrom("settings").selectAll().execute();
  const tombstones = await db.selectFrom("tombstones").selectAll().execute();
  return [
    ...users.map((user) => ({ record: "user" as const, ...user })),
    ...tokens.map((token) => ({
      record: "token" as const,
      ...token,
      created_at: token.created_at.toISOString(),
      expires_at: token.expires_at?.toISOString() ?? null,
      revoked_at: token.revoked_at?.toISOString() ?? null,
    })),
    ...settings.map(({ key, value }) => ({ record: "setting" as const, key, value: JSON.parse(value) })),
    ...tombstones.map((grave) => ({
      record: "tombstone" as const,
      ...grave,
      removed_at: grave.removed_at.toISOString(),
    })),
  ];
}

/** A session's events up to its epoch, and its blobs. */
export async function* sessionRecords(db: Db, { session_id, epoch, erasures }: Session): AsyncGenerator<ArchiveRecord> {
  yield { record: "session", session_id };
  for await (const event of storedSessionEvents(db, session_id, sql<SqlBool>`epoch <= ${epoch}`))
    yield { record: "event", ...event };
  for (const sha256 of await listBlobs(db, session_id)) {
    const content = await readBlob(db, session_id, sha256);
    if (content) yield { record: "blob", session_id, sha256, content_base64: content.toString("base64") };
  }
  // These two are the only ways in which the past changes.
  if ((await findSession(db, session_id))?.session.erasures !== erasures) {
    throw new ContinuityError("conflict", `Session ${session_id} was erased from or removed during the backup.`, {
      hint: "Try again.",
    });
  }
}
