import type { Match } from "@agent-continuity/core/search/matches";
import type { Key, Query } from "@agent-continuity/core/search/query";
import { type Term, termOf } from "@agent-continuity/core/search/terms";
import { type Expression, type RawBuilder, sql, type SqlBool } from "kysely";
import type { Db } from "../schema.ts";

/** Every passage holds this term too, so that the index itself narrows a look-up to one session. */
export function sessionTerm(sessionId: string): Term {
  return termOf(`session ${sessionId}`);
}

/** Rows of `passages` as the query sees them. */
export async function selectMatches(db: Db, query: Query, passages: RawBuilder<unknown>): Promise<Match[]> {
  const wanted = sql`${[...query.weights.keys()]}::integer[]`;
  const { rows } = await sql<Match>`
    select session_id, branch_id, position, start, length,
      start = 0 and terms[1] = any(${wanted}) as leads,
      array(select term from (select unnest(terms) as term) as held where term = any(${wanted})) as terms
    from (${passages}) as found
  `.execute(db);
  return rows;
}

/** For each key, the first `limit` passages that hold it and meet the condition. */
export function passagesHolding(keys: Key[], limit: number, condition: Expression<SqlBool>): RawBuilder<unknown> {
  return sql`
    select held.*
    from unnest(${keys.map((key) => `{${key.join()}}`)}::text[]) as keys (key),
      lateral (select * from passages where terms @> key::integer[] and ${condition} limit ${limit}) as held`;
}

/** Under a limit the planner hopes for early luck from reading the table itself, which a rare key never gives. */
export function throughIndexes<T>(db: Db, read: (db: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (transaction) => {
    await sql`select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`.execute(transaction);
    return read(transaction);
  });
}
