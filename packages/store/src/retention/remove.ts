import type { Removal } from "@agent-continuity/core/wire/maintenance";
import { type Expression, type Insertable, type RawBuilder, sql, type SqlBool } from "kysely";
import { type Caller, maySee } from "../access/caller.ts";
import type { SessionWriter } from "../log/writer.ts";
import { resetProjections } from "../projections/replay.ts";
import type { Database, Db } from "../schema.ts";
import { dropCursors } from "../search/drop.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";

const SESSION_TABLES = ["projections", "runs", "branches", "sessions", "blobs", "events"] as const;

/** When the database last stored an event of the session, which is what retention counts from. */
export const WRITTEN_AT: RawBuilder<Date> = sql<Date>`(select max(written_at) from branches where session_id = sessions.session_id)`;

/** What removing the sessions that meet a condition would take. */
export async function describeRemovals(db: Db, caller: Caller, condition: Expression<SqlBool>): Promise<Removal[]> {
  const rows = await db
    .selectFrom("sessions")
    .select([
      ...SESSION_COLUMNS,
      WRITTEN_AT.as("written_at"),
      sql<number>`(select count(*)::integer from events where session_id = sessions.session_id)`.as("events"),
      sql<number>`(select count(*)::integer from events where session_id = sessions.session_id and type = 'snapshot.saved')`.as(
        "snapshots",
      ),
    ])
    .where(condition)
    .orderBy("updated_at")
    .execute();
  return rows.map(({ events, snapshots, written_at, ...row }) => {
    const session = toSession(row);
    const title = maySee(caller, session) ? (session.note?.text ?? session.title) : null;
    return {
      session_id: session.session_id,
      title,
      status: session.status,
      events,
      snapshots,
      written_at: written_at.toISOString(),
    };
  });
}

export async function removeSession(
  { db, caller, session }: SessionWriter,
  reason: "deleted" | "pruned",
): Promise<void> {
  const { session_id, epoch, project, owner } = session;
  await replaceWithTombstone(db, { session_id, epoch, project, owner, reason, removed_by: caller.user });
}

/** The tombstone goes first, because the database lets events be deleted only where one stands. */
export async function replaceWithTombstone(db: Db, tombstone: Insertable<Database["tombstones"]>): Promise<void> {
  const { session_id } = tombstone;
  await db.insertInto("tombstones").values(tombstone).execute();
  await resetProjections(db, session_id);
  await dropCursors(db, session_id);
  for (const table of SESSION_TABLES) await db.deleteFrom(table).where("session_id", "=", session_id).execute();
}
