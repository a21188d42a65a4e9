import { Ledger, PLAIN_TYPES } from "@agent-continuity/core/session/ledger";
import { WORKING_TYPES } from "@agent-continuity/core/session/run";
import { HOUSEKEEPING_TYPES, type Session } from "@agent-continuity/core/session/session";
import { sql, type SqlBool } from "kysely";
import { dropHistory } from "../history/index-history.ts";
import { IS_LATE, ofType, selectEvents, toLogEvent } from "../log/event-rows.ts";
import type { Db } from "../schema.ts";
import { dropIndex } from "../search/drop.ts";
import { saveLedger } from "../sessions/save.ts";

export interface ReplayOptions {
  /** For a session that is arriving, and so does not yet have the event that names its authors. */
  arrival?: Session["arrival"];
  /** An epoch is never lowered, since a server may have cached it. */
  minEpoch?: number;
}

/** Makes a session's rows again from its events alone, and throws away what jobs made. Needs the session's lock. */
export async function replaySession(db: Db, sessionId: string, options: ReplayOptions = {}): Promise<Session> {
  const arrival = options.arrival ?? (await lastArrival(db, sessionId));
  // Few plain events leave a trace: each author's last on a branch, and the last that shows a run to be at work.
  const leavesTrace = sql<SqlBool>`(branch_id, position) in (
    select branch_id, max(position) from events where session_id = ${sessionId} group by branch_id, author_id
    union all
    select branch_id, max(position) from events
    where session_id = ${sessionId} and ${ofType(...WORKING_TYPES)} and not ${IS_LATE} group by branch_id, run_id)`;
  const rows = await selectEvents(db, sessionId)
    .where((where) => where.or([where.not(ofType(...PLAIN_TYPES)), leavesTrace]))
    .orderBy("epoch")
    .orderBy("position")
    .execute();
  const ledger = new Ledger(sessionId);
  for (const row of rows) ledger.apply(toLogEvent({ arrival }, row), row.epoch);

  const epoch = Math.max(ledger.session.epoch, options.minEpoch ?? 0);
  const session = { ...ledger.session, epoch, updated_at: await lastActivity(db, sessionId) };
  await resetProjections(db, sessionId);
  await db.deleteFrom("runs").where("session_id", "=", sessionId).execute();
  await db.deleteFrom("branches").where("session_id", "=", sessionId).execute();
  await saveLedger(db, session, [...ledger.branches.values()], [...ledger.runs.values()]);
  return session;
}

/** The update comes first: it waits for a job that is committing, and stops any that has only read. */
export async function resetProjections(db: Db, sessionId: string): Promise<void> {
  await db
    .updateTable("projections")
    .set({ generation: sql`generation + 1`, position: 0, indexed_position: 0, compacted_position: 0, checkpoint: null })
    .where("session_id", "=", sessionId)
    .execute();
  await db.deleteFrom("checkpoints").where("session_id", "=", sessionId).execute();
  await db.deleteFrom("run_summaries").where("session_id", "=", sessionId).execute();
  await dropIndex(db, sessionId);
  await dropHistory(db, sessionId);
}

async function lastArrival(db: Db, sessionId: string): Promise<Session["arrival"]> {
  const row = await selectEvents(db, sessionId)
    .where(ofType("session.moved"))
    .orderBy("position", "desc")
    .executeTakeFirst();
  if (!row) return null;
  const { author, heads, authors } = toLogEvent<"session.moved">({ arrival: null }, row);
  return { by: author, heads, authors };
}

async function lastActivity(db: Db, sessionId: string): Promise<string> {
  const { time } = await db
    .selectFrom("events")
    .select(sql<Date>`max(least(occurred_at, recorded_at))`.as("time"))
    .where("session_id", "=", sessionId)
    .where((where) => where.not(ofType(...HOUSEKEEPING_TYPES)))
    .executeTakeFirstOrThrow();
  return time.toISOString();
}
