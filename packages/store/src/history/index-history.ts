import { COUNTS, tallyEvents } from "@agent-continuity/core/activity/tally";
import { keysOfEvent } from "@agent-continuity/core/blame/keys";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { type RawBuilder, sql } from "kysely";
import type { Db } from "../schema.ts";
import type { BranchRef } from "../store.ts";

const COUNT_COLUMNS = sql.raw(COUNTS.join(", "));
const SUMS = sql.raw(COUNTS.map((name) => `sum(${name})`).join(", "));
const ADDITIONS = sql.raw(COUNTS.map((name) => `${name} = activity.${name} + excluded.${name}`).join(", "));
const COUNT_TYPES = sql.raw(COUNTS.map((name) => `${name} numeric`).join(", "));

/** More parts for the statement that commits an index batch. They write only for the branches that it has `moved`. */
export function historyInserts(batches: readonly (BranchRef & { events: readonly LogEvent[] })[]): RawBuilder<unknown> {
  const tallies = batches.flatMap(({ session_id, branch_id, events }) =>
    tallyEvents(events).map((tally) => ({ session_id, branch_id, ...tally })),
  );
  const keys = batches.flatMap(({ session_id, branch_id, events }) =>
    events.flatMap((event) =>
      keysOfEvent(event).map((key) => ({ session_id, branch_id, position: event.position, key })),
    ),
  );
  return sql`${tallies.length > 0 ? addTallies(tallies) : sql``}${keys.length > 0 ? addKeys(keys) : sql``}`;
}

/** Inside the transaction that resets or removes the session's projections. */
export async function dropHistory(db: Db, sessionId: string): Promise<void> {
  await db.deleteFrom("activity").where("session_id", "=", sessionId).execute();
  await db.deleteFrom("edit_keys").where("session_id", "=", sessionId).execute();
}

/** Branches of a session share rows, and taking them in one order keeps their jobs from a deadlock. */
function addTallies(tallies: object[]): RawBuilder<unknown> {
  return sql`, tallied as (
    insert into activity (session_id, minute, run_id, author, model, last_at, ${COUNT_COLUMNS})
    select session_id, minute, run_id, author, model, max(last_at), ${SUMS}
    from json_to_recordset(${JSON.stringify(tallies)}::json) as tally (
      session_id text, branch_id text, minute timestamptz, run_id text, author text, model text, last_at timestamptz,
      ${COUNT_TYPES}
    ) join moved using (session_id, branch_id)
    group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
    on conflict (session_id, minute, run_id, author, model)
    do update set last_at = greatest(activity.last_at, excluded.last_at), ${ADDITIONS}
  )`;
}

function addKeys(keys: object[]): RawBuilder<unknown> {
  return sql`, keyed as (
    insert into edit_keys (session_id, branch_id, position, key, project)
    select session_id, branch_id, edit.position, key, (select project from sessions where session_id = edit.session_id)
    from json_to_recordset(${JSON.stringify(keys)}::json)
      as edit (session_id text, branch_id text, position integer, key integer)
    join moved using (session_id, branch_id)
  )`;
}
