import { setImmediate as nextTurn } from "node:timers/promises";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { type Passage, passagesOf } from "@agent-continuity/core/search/passages";
import { sql } from "kysely";
import { historyInserts } from "../history/index-history.ts";
import { findLine, type Line, readEvents } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { BranchRef, Store } from "../store.ts";
import { sessionTerm } from "./passage-queries.ts";

/** Small, since the embedded engine answers nobody while it runs a statement. */
const BATCH_EVENTS = 200;
const BATCH_PASSAGES = 400;

export interface IndexProgress {
  generation: number;
  indexed_position: number;
}

interface Batch {
  events: LogEvent[];
  passages: Passage[];
  through: number;
  isLast: boolean;
}

/** For a read that has found a backlog: indexes one batch, and says whether there is more. */
export async function indexBranch({ db }: Store, branch: BranchRef): Promise<boolean> {
  const progress = await readIndexProgress(db, branch);
  const line = await findLine(db, branch);
  if (!progress || !line) return false;
  const after = indexedThrough(line, progress);
  const [batch] = batchesOf(await readEvents(db, line, { after, through: after + BATCH_EVENTS }), line);
  return batch !== undefined && !((await commit(db, line, progress, batch)) && batch.isLast);
}

/** Indexes the events that follow `progress`, and says whether there are more. Safe to run twice, or at once. */
export async function indexEvents(db: Db, line: Line, progress: IndexProgress, events: LogEvent[]): Promise<boolean> {
  const batches = batchesOf(events, line);
  const nextBatch = () => batches.next().value;
  let { indexed_position } = progress;
  for (let batch = nextBatch(); batch;) {
    // Once the statement has left, the next batch is made while the database works.
    const [isCommitted, next] = await Promise.all([
      commit(db, line, { ...progress, indexed_position }, batch),
      nextTurn().then(nextBatch),
    ]);
    if (!isCommitted || (!next && !batch.isLast)) return true;
    [indexed_position, batch] = [batch.through, next];
  }
  return false;
}

/** Read it before the events, so that an erasure in between stops the commit. */
export function readIndexProgress(db: Db, { session_id, branch_id }: BranchRef): Promise<IndexProgress | undefined> {
  return db
    .selectFrom("projections")
    .select(["generation", "indexed_position"])
    .where("session_id", "=", session_id)
    .where("branch_id", "=", branch_id)
    .executeTakeFirst();
}

/** What a fork inherits is indexed with its ancestors. */
export function indexedThrough({ branch }: Line, { indexed_position }: IndexProgress): number {
  return Math.max(indexed_position, branch.fork_position);
}

function* batchesOf(all: LogEvent[], { branch }: Line): Generator<Batch, undefined> {
  let events: LogEvent[] = [];
  let passages: Passage[] = [];
  for (const event of all) {
    events.push(event);
    for (const passage of passagesOf(event)) passages.push(passage);
    if (events.length < BATCH_EVENTS && passages.length < BATCH_PASSAGES && event !== all.at(-1)) continue;
    yield { events, passages, through: event.position, isLast: event.position === branch.head_position };
    [events, passages] = [[], []];
  }
}

/** A crash can lose the commit only whole, and then the batch is done again, so it need not wait for the disk. */
async function commit(db: Db, { session, branch }: Line, read: IndexProgress, batch: Batch): Promise<boolean> {
  const [{ session_id }, { branch_id }] = [session, branch];
  const { events, passages, through, isLast } = batch;
  const scope = sessionTerm(session_id);
  const { rows } = await sql`
    with moved as (
      update projections set indexed_position = ${through}, index_behind = ${!isLast}
      where session_id = ${session_id} and branch_id = ${branch_id}
        and generation = ${read.generation} and indexed_position = ${read.indexed_position}
      returning session_id, branch_id
    ), added as (
      insert into passages (session_id, branch_id, position, start, length, terms)
      select session_id, branch_id, position, start, length, terms::integer[]
      from moved, rows from (
        unnest(${passages.map(({ position }) => position)}::integer[]),
        unnest(${passages.map(({ start }) => start)}::integer[]),
        unnest(${passages.map(({ length }) => length)}::integer[]),
        string_to_table(${passages.map(({ terms }) => `{${terms.join()},${scope}}`).join(" ")}::text, ' ')
      ) as batch (position, start, length, terms)
    )${historyInserts([{ session_id, branch_id, events }])}
    select set_config('synchronous_commit', 'off', true) from moved
  `.execute(db);
  return rows.length > 0;
}
