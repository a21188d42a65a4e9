import type { Body, LogEvent } from "@agent-continuity/core/events/event";
import { twinId } from "@agent-continuity/core/ids";
import type { Session } from "@agent-continuity/core/session/session";
import { type Caller, visibleTo } from "../access/caller.ts";
import { ofType, selectEvents, toLogEvent } from "../log/event-rows.ts";
import type { Db } from "../schema.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";

type Attachment = "artifact.added" | "snapshot.saved" | "workspace.captured";

/** The session that has the artifact or snapshot with this id, among those that the caller may see. */
export async function sessionWith(db: Db, caller: Caller, type: Attachment, id: string): Promise<Session | undefined> {
  const row = await db
    .selectFrom("events")
    .innerJoin("sessions", "sessions.session_id", "events.session_id")
    .select(SESSION_COLUMNS)
    .where(ofType(type))
    .where("event_id", "=", twinId("evt", id))
    .where(visibleTo(caller))
    // Clients choose ids, so the first use of one is the one that counts.
    .orderBy("recorded_at")
    .executeTakeFirst();
  return row && toSession(row);
}

export async function findAttachment<T extends Attachment>(
  db: Db,
  session: Session,
  type: T,
  id: string,
): Promise<LogEvent<T> | undefined> {
  const row = await selectEvents(db, session.session_id).where("event_id", "=", twinId("evt", id)).executeTakeFirst();
  return row?.type === type ? toLogEvent<T>(session, row) : undefined;
}

type Origin = Pick<LogEvent, "branch_id" | "position" | "author" | "at"> & { session_id: string };

/** An attachment's body, with where it comes from. */
export function viewAttachment<T extends Attachment>(session_id: string, event: LogEvent<T>): Origin & Body<T> {
  const { type: _type, event_id: _id, run_id: _run, recorded_at: _time, hash: _hash, ...shown } = event as LogEvent;
  return { session_id, ...shown } as Origin & Body<T>;
}
