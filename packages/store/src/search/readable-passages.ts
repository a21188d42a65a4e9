import { type Match, type PassageSource, SAMPLE_PASSAGES } from "@agent-continuity/core/search/matches";
import type { Key, Query } from "@agent-continuity/core/search/query";
import { Scanner } from "@agent-continuity/core/search/scanner";
import { type Expression, type RawBuilder, sql, type SqlBool } from "kysely";
import { findLine } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { BranchRef, Store } from "../store.ts";
import { passagesHolding, selectMatches, throughIndexes } from "./passage-queries.ts";
import { scanTails, type Tail } from "./tails.ts";

/** A condition on the table `sessions`. */
type Readable = Expression<SqlBool>;

const MAX_SCANNED_BRANCHES = 100;
const MAX_SCANNED_EVENTS = 20_000;
const RECENT_SESSIONS = 200;
const SAMPLED_PER_SESSION = 4;
/** A row's usual size, which is near enough to tell a rare term from a common one. */
const PASSAGE_BYTES = 500;

/** The passages of every readable session, and how many events were neither indexed nor scanned. */
export async function readablePassages(
  { db, scheduling }: Store,
  readable: Readable,
  query: Query,
  filter: Expression<SqlBool> | undefined,
): Promise<{ source: PassageSource; unsearched: number }> {
  const scanner = new Scanner(query);
  // A backlog is long just when the store is busy, and each of its pages would wait behind that work.
  const { unindexed, scanned } = await scheduling.readFirst(async (first) => {
    const found = await findTails(first, readable);
    return { ...found, scanned: await scanTails(first, scanner, found.tails, MAX_SCANNED_EVENTS) };
  });
  const [passages, total] = await Promise.all([newestPassages(db, readable, query), estimatePassages(db)]);

  const isWanted = sql<SqlBool>`${hasReadableSession("passages", readable)} and ${filter ?? sql`true`}`;
  const lookUp = (keys: Key[], limit: number): Promise<Match[]> =>
    throughIndexes(db, (indexed) => selectMatches(indexed, query, passagesHolding(keys, limit, isWanted)));
  const sample = { passages, total: total + unindexed, complete: false };
  // The sample is not filtered, so a word that is common in it may still be rare among the events that are wanted.
  const isSpent = () => filter !== undefined;
  return { source: { sample, unindexed: scanner.matches, lookUp, isSpent }, unsearched: unindexed - scanned };
}

/**
 * The tails of the sessions that were active last, which an import writes first, and the number of events in all tails.
 * They are looked for where the index is known to be behind, and in recent sessions. `offset 0` keeps that to one probe
 * a session.
 */
async function findTails(db: Db, readable: Readable): Promise<{ tails: Tail[]; unindexed: number }> {
  const { rows } = await sql<BranchRef & { first: number; last: number; unindexed: number }>`
    select session_id, branch_id, first, last, (sum(last - first + 1) over ())::integer as unindexed
    from (
      select session_id from projections where index_behind and ${hasReadableSession("projections", readable)}
      union (${recentSessions(readable)})
    ) as suspect, lateral (
      select branch_id, written_at, head_position as last,
        greatest(indexed_position, (branches.state::json ->> 'fork_position')::integer) + 1 as first
      from branches join projections using (session_id, branch_id)
      where session_id = suspect.session_id and indexed_position < head_position
      offset 0
    ) as tail
    order by (select updated_at from sessions where sessions.session_id = suspect.session_id) desc, written_at desc
    limit ${MAX_SCANNED_BRANCHES}
  `.execute(db);
  const tails: Tail[] = [];
  for (const row of rows) {
    const line = await findLine(db, row);
    if (line) tails.push({ ...row, line });
  }
  return { tails, unindexed: rows[0]?.unindexed ?? 0 };
}

function newestPassages(db: Db, readable: Readable, query: Query): Promise<Match[]> {
  const passages = sql`
    select newest.*
    from (${recentSessions(readable)}) as recent, lateral (
      select * from passages where session_id = recent.session_id
      order by branch_id desc, position desc, start desc limit ${SAMPLED_PER_SESSION}
    ) as newest
    limit ${SAMPLE_PASSAGES}`;
  return selectMatches(db, query, passages);
}

async function estimatePassages(db: Db): Promise<number> {
  const { rows } = await sql<{ bytes: number }>`select pg_relation_size('passages')::float8 as bytes`.execute(db);
  return (rows[0]?.bytes ?? 0) / PASSAGE_BYTES;
}

function recentSessions(readable: Readable): RawBuilder<unknown> {
  return sql`select session_id from sessions where ${readable} order by updated_at desc limit ${RECENT_SESSIONS}`;
}

/** A subquery for each row, where a join might read every session. */
function hasReadableSession(table: "passages" | "projections", readable: Readable): Expression<SqlBool> {
  return sql<SqlBool>`(select ${readable} from sessions where sessions.session_id = ${sql.table(table)}.session_id)`;
}
