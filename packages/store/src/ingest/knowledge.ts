// What the decision of an ingest rests on, read under the session's lock.
import type { IngestRequest, Place, Stored } from "@agent-continuity/core/ingest/compare";
import type { Surroundings } from "@agent-continuity/core/ingest/placement";
import { custodianOf } from "@agent-continuity/core/session/session";
import { sql } from "kysely";
import { IS_LATE, ofType } from "../log/event-rows.ts";
import type { SessionWriter } from "../log/writer.ts";
import { loadBranches } from "../sessions/load.ts";
import { toRun } from "../sessions/rows.ts";

/** Whoever spoke since shows among the first few events, and the rest could be any number. */
const EVENTS_LOOKED_AT = 20;

/** Those of the events that a request names which the session has. */
export async function loadStored({ db }: SessionWriter, request: IngestRequest): Promise<Map<string, Stored>> {
  const { session_id, after, started_by, records } = request;
  const named = records.flatMap((record) => ("before" in record ? [record.event_id, record.before] : record.event_id));
  // The limit keeps this one probe of the index per id, however small the planner takes the session to be.
  const { rows } = await sql<Stored>`
    select stored.* from unnest(${[after ?? "", started_by ?? "", ...named]}::text[]) as wanted (id), lateral (
      select event_id, branch_id, position, run_id, epoch, ${IS_LATE} as late from events
      where session_id = ${session_id} and event_id = wanted.id limit 1
    ) as stored
  `.execute(db);
  return new Map(rows.map((row) => [row.event_id, row]));
}

export async function loadSurroundings(writer: SessionWriter, shared: Place | undefined): Promise<Surroundings> {
  const { db, session, caller } = writer;
  const rows = await db.selectFrom("runs").select("state").where("session_id", "=", session.session_id).execute();
  return {
    user: caller.user,
    runs: rows
      .map(toRun)
      .map((run) => ({ ...run, user: custodianOf(session, run, run.user) }))
      .sort((a, b) => a.started_epoch - b.started_epoch),
    branches: await loadBranches(db, session.session_id),
    runsSince: shared ? await runsSince(writer, shared) : [],
  };
}

async function runsSince({ db, session }: SessionWriter, { branch_id, position }: Place): Promise<string[]> {
  const rows = await db
    .selectFrom("events")
    .select("run_id")
    .where("session_id", "=", session.session_id)
    .where("branch_id", "=", branch_id)
    .where("position", ">", position)
    .where(ofType("message.user", "message.assistant", "tool.called", "tool.returned"))
    .where((where) => where.not(IS_LATE))
    .orderBy("position")
    .limit(EVENTS_LOOKED_AT)
    .execute();
  return rows.flatMap(({ run_id }) => run_id ?? []);
}
