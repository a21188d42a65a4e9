import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { type Selectable, sql } from "kysely";
import { type Caller, visibleTo } from "../access/caller.ts";
import { PAGE_BYTES } from "../log/event-rows.ts";
import type { Database, Db } from "../schema.ts";
import { toBranch, toSession } from "../sessions/rows.ts";
import { type Probe, probeLogs } from "./probes.ts";

export interface KeyedEvents<T extends EventType> {
  found: { line: Probe["line"]; event: LogEvent<T> }[];
  isWhole: boolean;
}

type Hit = Selectable<Database["branches"]> &
  Pick<Selectable<Database["sessions"]>, "epoch" | "updated_at"> & {
    session_state: string;
    position: number;
    total: number;
  };

const MAX_BYTES = 2 * PAGE_BYTES;

/** The latest events of a project that have one of the keys, among those that the caller may read. Oldest first. */
export async function keyedEvents<T extends EventType>(
  db: Db,
  caller: Caller,
  { type, project, keys, limit }: { type: T; project: string; keys: number[]; limit: number },
): Promise<KeyedEvents<T>> {
  // Each `offset 0` keeps a step to one probe for each row of the step before, however large the tables are.
  const { rows } = await sql<Hit>`
    select * from (
      select hit.position, readable.*, occurred_at, count(*) over ()::integer as total,
        sum(bytes) over (order by occurred_at desc, hit.position desc) - bytes as newer_bytes
      from (
        select distinct keyed.* from unnest(${keys}::integer[]) as wanted (key), lateral (
          select session_id, branch_id, position from edit_keys where key = wanted.key and project = ${project} offset 0
        ) as keyed
      ) as hit, lateral (
        select branches.*, sessions.state as session_state, epoch, updated_at
        from sessions join branches using (session_id)
        where session_id = hit.session_id and branch_id = hit.branch_id and ${visibleTo(caller)} offset 0
      ) as readable, lateral (
        select occurred_at, octet_length(body) as bytes from events
        where (session_id, branch_id, position) = (hit.session_id, hit.branch_id, hit.position) and type = ${type} offset 0
      ) as event
    ) as sized
    where newer_bytes < ${MAX_BYTES} order by occurred_at desc, position desc limit ${limit}
  `.execute(db);
  const probes = rows.reverse().map((row) => ({
    line: { session: toSession({ ...row, state: row.session_state }), branch: toBranch(row) },
    first: row.position,
    last: row.position,
  }));
  const events = await probeLogs(db, type, { first: 1 }, probes);
  return {
    found: probes.flatMap(({ line }, index) => (events[index] ?? []).map((event) => ({ line, event }))),
    isWhole: rows.length === (rows[0]?.total ?? 0),
  };
}
