import type { History } from "@agent-continuity/core/expand/expand";
import type { TextSpan } from "@agent-continuity/core/expand/spans";
import { segmentsOf, writerOf } from "@agent-continuity/core/log/ancestry";
import { type Match, SAMPLE_PASSAGES } from "@agent-continuity/core/search/matches";
import type { Key, Query } from "@agent-continuity/core/search/query";
import { Scanner } from "@agent-continuity/core/search/scanner";
import { sql, type SqlBool } from "kysely";
import type { Line } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { Store } from "../store.ts";
import { indexBranch } from "./index-branch.ts";
import { passagesHolding, selectMatches, sessionTerm, throughIndexes } from "./passage-queries.ts";
import { readPlaces } from "./read-places.ts";
import { eventsIn, scanTails, type Tail } from "./tails.ts";

/** A read that finds a longer tail than this indexes for a while, so that it gets faster even with no worker. */
const LONG_TAIL_EVENTS = 200;
const CATCH_UP_MS = 1500;
const MAX_SCANNED_EVENTS = 200_000;

/** A line as `expand` reads it. Look-ups pass over the positions that were `shown`. */
export function lineHistory(store: Store, line: Line, shown: TextSpan[]): History {
  const { session, branch } = line;
  return {
    async read(positions) {
      const places = positions.map((position) => ({
        session_id: session.session_id,
        branch_id: writerOf(branch, position) ?? branch.branch_id,
        position,
        session,
      }));
      return (await readPlaces(store.db, places)).map(({ event }) => event);
    },
    search: (query) => searchLine(store, line, query, shown),
  };
}

async function searchLine(store: Store, line: Line, query: Query, shown: TextSpan[]): ReturnType<History["search"]> {
  const { db } = store;
  const tails = await catchUp(store, line);
  const scanner = new Scanner(query);
  const scanned = await scanTails(db, scanner, tails, MAX_SCANNED_EVENTS);

  const head = line.branch.head_position;
  const firstSampled = head - SAMPLE_PASSAGES + 1;
  const indexed = await newestPassages(db, line, query, firstSampled);
  const passages = [...indexed, ...scanner.matches.filter(({ position }) => position >= firstSampled)];
  const complete = firstSampled <= 1 && indexed.length < SAMPLE_PASSAGES;
  return {
    source: {
      sample: { passages, total: Math.max(head, passages.length), complete },
      unindexed: scanner.matches,
      lookUp: (keys, limit) => lookUp(db, line, { query, keys, limit, shown }),
    },
    unsearched: eventsIn(tails) - scanned,
  };
}

/** The tails that are left, latest first. */
async function catchUp(store: Store, line: Line): Promise<Tail[]> {
  const deadline = performance.now() + CATCH_UP_MS;
  for (;;) {
    const tails = await tailsOf(store.db, line);
    const oldest = tails.at(-1);
    if (!oldest || eventsIn(tails) <= LONG_TAIL_EVENTS || performance.now() > deadline) return tails;
    await indexBranch(store, { session_id: line.session.session_id, branch_id: oldest.branch_id });
  }
}

async function tailsOf(db: Db, line: Line): Promise<Tail[]> {
  const segments = segmentsOf(line.branch);
  const rows = await db
    .selectFrom("projections")
    .select(["branch_id", "indexed_position"])
    .where("session_id", "=", line.session.session_id)
    .where("branch_id", "=", sql<string>`any(${segments.map(({ branch_id }) => branch_id)}::text[])`)
    .execute();
  const indexed = new Map(rows.map((row) => [row.branch_id, row.indexed_position]));
  return segments
    .map((segment) => ({ ...segment, line, first: Math.max(segment.first, (indexed.get(segment.branch_id) ?? 0) + 1) }))
    .filter(({ first, last }) => first <= last)
    .reverse();
}

function newestPassages(db: Db, { session, branch }: Line, query: Query, firstPosition: number): Promise<Match[]> {
  const segments = JSON.stringify(segmentsOf(branch, firstPosition));
  const passages = sql`
    select newest.*
    from json_to_recordset(${segments}::json) as segment (branch_id text, first integer, last integer),
      lateral (
        select * from passages
        where session_id = ${session.session_id} and branch_id = segment.branch_id
          and position between segment.first and segment.last
        order by position desc, start desc limit ${SAMPLE_PASSAGES}
      ) as newest
    order by position desc, start desc limit ${SAMPLE_PASSAGES}`;
  return selectMatches(db, query, passages);
}

async function lookUp(
  db: Db,
  { session, branch }: Line,
  { query, keys, limit, shown }: { query: Query; keys: Key[]; limit: number; shown: TextSpan[] },
): Promise<Match[]> {
  const lastPositions = Object.fromEntries(segmentsOf(branch).map(({ branch_id, last }) => [branch_id, last]));
  const shownRanges = `{${shown.map(([start, end]) => `[${start},${end})`).join()}}`;
  // No part of this can use the primary key, which the planner might otherwise prefer to the terms' index.
  const isOnLine = sql<SqlBool>`
    position <= (${JSON.stringify(lastPositions)}::jsonb -> branch_id)::integer
    and not position <@ ${shownRanges}::int4multirange`;
  const scoped = keys.map((key) => [...key, sessionTerm(session.session_id)]);
  const matches = await throughIndexes(db, (indexed) =>
    selectMatches(indexed, query, passagesHolding(scoped, limit, isOnLine)),
  );
  // Two sessions can share a term, and the id of a branch.
  return matches.filter((match) => match.session_id === session.session_id);
}
