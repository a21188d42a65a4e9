import type { Checkpoint } from "@agent-continuity/core/checkpoint/checkpoint";
import { CHECKPOINT_VERSION, emptyCheckpoint, foldEvents } from "@agent-continuity/core/checkpoint/fold";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { segmentsOf } from "@agent-continuity/core/log/ancestry";
import { sql } from "kysely";
import { within } from "../log/event-rows.ts";
import { type Line, readEvents, readPages } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { Store } from "../store.ts";

/** A checkpoint is kept at each multiple of this, so that a fork from the past has one near by. */
export const CHECKPOINT_SPACING = 500;

/** A read that has to fold more than this many events saves its work for the next one. */
const LONG_TAIL = 20;

/** How far a branch is folded. */
interface Progress {
  generation: number;
  /** The position in its row, which a save must find unmoved. */
  savedPosition: number;
  checkpoint: Checkpoint;
}

/** The checkpoint at the line's head. It never lags: what the worker has not folded yet is folded here. */
export async function currentCheckpoint({ db }: Store, line: Line): Promise<Checkpoint> {
  const head = line.branch.head_position;
  let progress = await readProgress(db, line);
  if (progress.checkpoint.position > head) return checkpointAt(db, line, head);
  while (head - progress.checkpoint.position > LONG_TAIL) progress = await advance(db, line, progress);
  return foldThrough(db, line, progress.checkpoint, head);
}

/** The checkpoint as it stood at a position of the line. */
export async function checkpointAt(db: Db, line: Line, position: number): Promise<Checkpoint> {
  return foldThrough(db, line, await nearestCheckpoint(db, line, position), position);
}

/** Events of a line, and the generation that its projections had before they were read. */
export interface EventsRead {
  generation: number;
  events: LogEvent[];
}

/** Folds one bounded batch, from `atHand` if that has it, and says whether there is more. Safe to run twice, or at once. */
export async function foldBranch(db: Db, line: Line, atHand: EventsRead): Promise<boolean> {
  const progress = await readProgress(db, line);
  const { position } = progress.checkpoint;
  if (position >= line.branch.head_position) return false;
  const events = atHand.events.filter((event) => event.position > position);
  const areNext = atHand.generation === progress.generation && events[0]?.position === position + 1;
  const { checkpoint } = await (areNext ? foldAndSave(db, line, progress, events) : advance(db, line, progress));
  return checkpoint.position < line.branch.head_position;
}

/** The events after a position, up to the next kept checkpoint at most. */
export function readBatch(db: Db, line: Line, after: number): Promise<LogEvent[]> {
  return readEvents(db, line, { after, through: after - (after % CHECKPOINT_SPACING) + CHECKPOINT_SPACING });
}

async function readProgress(db: Db, line: Line): Promise<Progress> {
  const row = await db
    .selectFrom("projections")
    .select(["generation", "position", "checkpoint_version", "checkpoint"])
    .where("session_id", "=", line.session.session_id)
    .where("branch_id", "=", line.branch.branch_id)
    .executeTakeFirst();
  const own = row?.checkpoint_version === CHECKPOINT_VERSION ? row.checkpoint : null;
  const checkpoint = own ? JSON.parse(own) : await nearestCheckpoint(db, line, line.branch.fork_position);
  return { generation: row?.generation ?? -1, savedPosition: row?.position ?? 0, checkpoint };
}

/** The latest stored checkpoint at or before a position, whichever ancestor it was made for. */
async function nearestCheckpoint(db: Db, { session, branch }: Line, position: number): Promise<Checkpoint> {
  if (position === 0) return emptyCheckpoint();
  const usable = sql`
    session_id = ${session.session_id} and checkpoint_version = ${CHECKPOINT_VERSION}
    and ${within(segmentsOf(branch, 1, position))}`;
  const { rows } = await sql<{ checkpoint: string }>`
    select position, checkpoint from projections where ${usable}
    union all
    select position, checkpoint from checkpoints where ${usable}
    order by position desc limit 1
  `.execute(db);
  return rows[0] ? JSON.parse(rows[0].checkpoint) : emptyCheckpoint();
}

export async function foldThrough(db: Db, line: Line, start: Checkpoint, through: number): Promise<Checkpoint> {
  let checkpoint = start;
  for await (const events of readPages(db, line, { after: start.position, through })) {
    checkpoint = foldEvents(checkpoint, events);
  }
  return checkpoint;
}

async function advance(db: Db, line: Line, progress: Progress): Promise<Progress> {
  return foldAndSave(db, line, progress, await readBatch(db, line, progress.checkpoint.position));
}

/** It saves nothing if another process got there first. What a crash loses is folded again, so it waits for no disk. */
async function foldAndSave(db: Db, line: Line, progress: Progress, events: LogEvent[]): Promise<Progress> {
  const checkpoint = foldEvents(progress.checkpoint, events);
  const { position } = checkpoint;
  const isKept = position % CHECKPOINT_SPACING === 0 && position > line.branch.fork_position;
  await sql`
    with saved as (
      update projections
      set position = ${position}, checkpoint_version = ${CHECKPOINT_VERSION}, checkpoint = ${canonicalJson(checkpoint)}
      where session_id = ${line.session.session_id} and branch_id = ${line.branch.branch_id}
        and generation = ${progress.generation} and position = ${progress.savedPosition}
      returning session_id, branch_id, position, checkpoint_version, checkpoint
    ), kept as (
      insert into checkpoints select * from saved where ${isKept}
      on conflict (session_id, branch_id, position)
      do update set checkpoint_version = excluded.checkpoint_version, checkpoint = excluded.checkpoint
    )
    select set_config('synchronous_commit', 'off', true) from saved
  `.execute(db);
  return { ...progress, savedPosition: position, checkpoint };
}
