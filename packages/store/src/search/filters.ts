// Narrows a search to the events of one time, person or agent.
import { eventKey, type EventPlace, type Match } from "@agent-continuity/core/search/matches";
import type { Request } from "@agent-continuity/core/wire/contract";
import { type Expression, sql, type SqlBool } from "kysely";
import { isRunOf } from "../runs/by-agent.ts";
import type { Db } from "../schema.ts";

/** A condition on a row named `passages`. Undefined when the request narrows nothing. */
export function eventFilter({ since, user, agent }: Request<"search">): Expression<SqlBool> | undefined {
  const conditions = [
    since && sql`occurred_at >= ${since}::timestamptz`,
    user && sql`author_id in (select user_id from users where lower(name collate "default") = lower(${user}))`,
    agent &&
      sql`(select ${isRunOf(agent)} from runs where (runs.session_id, runs.run_id) = (events.session_id, events.run_id))`,
  ].filter(Boolean);
  if (conditions.length === 0) return undefined;
  return sql<SqlBool>`(
    select ${sql.join(conditions, sql` and `)} from events
    where (events.session_id, events.branch_id, events.position) = (passages.session_id, passages.branch_id, passages.position)
  )`;
}

export async function matchesMeeting(db: Db, filter: Expression<SqlBool>, matches: Match[]): Promise<Match[]> {
  const { rows } = await sql<EventPlace>`
    select * from unnest(
      ${matches.map(({ session_id }) => session_id)}::text[],
      ${matches.map(({ branch_id }) => branch_id)}::text[],
      ${matches.map(({ position }) => position)}::integer[]
    ) as passages (session_id, branch_id, position)
    where ${filter}
  `.execute(db);
  const met = new Set(rows.map(eventKey));
  return matches.filter((match) => met.has(eventKey(match)));
}
