import type { LogEvent } from "@agent-continuity/core/events/event";
import { type Passage, passagesOf } from "@agent-continuity/core/search/passages";
import { sql } from "kysely";
import { historyInserts } from "../history/index-history.ts";
import { findLine, readEvents } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { BranchRef, Store } from "../store.ts";
import { sessionTerm } from "./passage-queries.ts";

/** Small, since the embedded engine answers nobody while it runs a statement. */
const BATCH_EVENTS = 200;
const BATCH_PASSAGES = 400;

interface Progress {
  generation: number;
  indexed_position: number;
}

interface Batch {
  events: LogEvent[];
  passages: Passage[];
  through: number;
  isLast: boolean;
}

/** The index job's step: indexes one bounded batch, and says whether there is more. Safe to run twice, or at once. */
export async function indexBranch({ db }: Store, branch: BranchRef): Promise<boolean> {
  // Read before the events, so that an erasure in between stops the commit.
  const progress = await readProgress(db, branch);
  const line = await findLine(db, branch);
  if (!progress || !line) return false;
  const after = Math.max(progress.indexed_position, line.branch.fork_position);
  if (after >= line.branch.head_position) return false;

  const events = await readEvents(db, line, { after, through: after + BATCH_EVENTS });
  const batch = batchOf(events, line.branch.head_position);
  const isCommitted = await commit(db, branch, progress, batch);
  return !isCommitted || !batch.isLast;
}

function readProgress(db: Db, { session_id, branch_id }: BranchRef): Promise<Progress | undefined> {
  return db
    .selectFrom("projections")
    .select(["generation", "indexed_position"])
    .where("session_id", "=", session_id)
    .where("branch_id", "=", branch_id)
    .executeTakeFirst();
}

function batchOf(events: LogEvent[], head: number): Batch {
  const passages: Passage[] = [];
  let through = 0;
  for (const event of events) {
    if (passages.length >= BATCH_PASSAGES) break;
    for (const passage of passagesOf(event)) passages.push(passage);
    through = event.position;
  }
  return { events: events.filter(({ position }) => position <= through), passages, through, isLast: through === head };
}

/** A crash can lose the commit only whole, and then the batch is done again, so it need not wait for the disk. */
async function commit(db: Db, { session_id, branch_id }: BranchRef, read: Progress, batch: Batch): Promise<boolean> {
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
