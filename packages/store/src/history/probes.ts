// Looks into the logs of many sessions in one statement.
import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { groupBy } from "@agent-continuity/core/group-by";
import { segmentsOf } from "@agent-continuity/core/log/ancestry";
import { sql } from "kysely";
import { type EventRow, ofType, toLogEvent } from "../log/event-rows.ts";
import type { Line } from "../log/read.ts";
import type { Db } from "../schema.ts";

export interface Probe {
  line: Pick<Line, "session" | "branch">;
  first: number;
  last: number;
  /** Only events whose stored JSON has this text. */
  holding?: string;
}

/** For each probe, the first or last few events of a type in its range, in that order. */
export async function probeLogs<T extends EventType>(
  db: Db,
  type: T,
  take: { first: number } | { last: number },
  probes: readonly Probe[],
): Promise<LogEvent<T>[][]> {
  const [order, limit] = "first" in take ? [sql`asc`, take.first] : [sql`desc`, take.last];
  const ranges = probes.flatMap(({ line: { session, branch }, first, last, holding = "" }, probe) =>
    segmentsOf(branch, Math.max(first, 1), Math.min(last, branch.head_position)).map((segment) => ({
      probe,
      session_id: session.session_id,
      holding,
      ...segment,
    })),
  );
  const { rows } = await sql<EventRow & { probe: number }>`
    select probe, found.*, (select name from users where user_id = author_id) as author
    from json_to_recordset(${JSON.stringify(ranges)}::json)
      as range (probe integer, session_id text, branch_id text, first integer, last integer, holding text), lateral (
      select branch_id, position, epoch, event_id, type, version, run_id, author_id, occurred_at, recorded_at, hash,
        erased, body
      from events
      where session_id = range.session_id and branch_id = range.branch_id and position between first and last
        and ${ofType(type)} and (holding = '' or strpos(body, holding) > 0)
      order by position ${order} limit ${limit}
    ) as found
    order by position ${order}
  `.execute(db);
  const found = new Map(groupBy(rows, ({ probe }) => [probe]).map((group) => [group[0].probe, group]));
  return probes.map(({ line }, probe) =>
    (found.get(probe) ?? []).slice(0, limit).map((row) => toLogEvent<T>(line.session, row)),
  );
}

/** A string as it stands inside stored JSON. */
export function asStored(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
