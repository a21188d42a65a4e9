import type { Run } from "@agent-continuity/core/session/run";
import { type RawBuilder, sql } from "kysely";
import { PLANNED_ONCE } from "../engines/over-pool.ts";
import type { Db } from "../schema.ts";
import { runRow } from "../sessions/rows.ts";
import { EVENT_COLUMNS, eventsAsTable } from "./event-rows.ts";
import type { Head, SealedEvent } from "./seal.ts";

/** Plain events for one session, which were decided when it stood at `epoch`. */
export interface Claim {
  session_id: string;
  epoch: number;
  events: SealedEvent[];
  /** Where they leave each branch, by its id. */
  heads: Map<string, Head>;
  /** The runs whose turn they begin or end, by id. */
  runs: Map<string, Run>;
}

/**
 * Stores each claim whose session is still at its epoch, and returns those sessions.
 * A session that someone else has locked is skipped rather than waited for, so that it cannot hold up the rest.
 */
export async function commitClaims(db: Db, claims: Claim[]): Promise<Set<string>> {
  if (claims.length === 0) return new Set();
  const heads = claims.flatMap(({ session_id, heads }) => [...heads.values()].map((head) => ({ session_id, ...head })));
  const runs = claims.flatMap(({ session_id, runs }) => [...runs.values()].map((run) => runRow(session_id, run)));
  const { rows } = await sql<{ session_id: string }>`${PLANNED_ONCE}
    with clock as (
      select clock_timestamp()::timestamptz(3) as now
    ), claimed as (
      select claim.session_id, claim.occurred_at
      from unnest(
        ${claims.map((claim) => claim.session_id)}::text[],
        ${claims.map((claim) => claim.epoch)}::integer[],
        ${claims.map((claim) => latestTime(claim.events))}::timestamptz[]
      ) as claim (session_id, epoch, occurred_at), lateral (
        select from sessions where session_id = claim.session_id and epoch = claim.epoch for no key update skip locked
      ) as locked
    ), moved_sessions as (
      update sessions set epoch = epoch + 1, updated_at = greatest(updated_at, least(claimed.occurred_at, clock.now))
      from claimed, clock
      where sessions.session_id = claimed.session_id and sessions.session_id = any(array(select session_id from claimed))
    ), moved_branches as (
      update branches
      set head_position = head.head_position, head_hash = head.head_hash, written_at = clock.now, renewed_at = clock.now
      from json_to_recordset(${JSON.stringify(heads)}::json)
        as head (session_id text, branch_id text, head_position integer, head_hash text), clock
      where (branches.session_id, branches.branch_id) = (head.session_id, head.branch_id)
        and branches.session_id = any(array(select session_id from claimed))
    )${runs.length > 0 ? moveRuns(runs) : sql``}, stored as (
      insert into events (${EVENT_COLUMNS}, recorded_at)
      select ${EVENT_COLUMNS}, clock.now from ${eventsAsTable(claims.flatMap((claim) => claim.events))}, clock
      where incoming.session_id = any(array(select session_id from claimed))
    )
    select session_id from claimed
  `.execute(db);
  return new Set(rows.map((row) => row.session_id));
}

/** Left out of most commits, which would pay for it with nothing to change. */
function moveRuns(rows: object[]): RawBuilder<unknown> {
  return sql`, moved_runs as (
    update runs set (end_branch_id, end_position, state) = (run.end_branch_id, run.end_position, run.state)
    from json_populate_recordset(null::runs, ${JSON.stringify(rows)}::json) as run
    where (runs.session_id, runs.run_id) = (run.session_id, run.run_id)
      and runs.session_id = any(array(select session_id from claimed))
  )`;
}

function latestTime(events: SealedEvent[]): string {
  return events.reduce((latest, { occurred_at }) => (occurred_at > latest ? occurred_at : latest), "");
}
