import { ContinuityError } from "@agent-continuity/core/errors";
import { sql } from "kysely";
import type { Db } from "../schema.ts";

export interface KnownEvent {
  event_id: string;
  branch_id: string;
  position: number;
  type: string;
  run_id: string | null;
}

export async function locateEvents(db: Db, sessionId: string, eventIds: readonly string[]): Promise<KnownEvent[]> {
  // The limit keeps this one probe of the index per id, however small the planner takes the session to be.
  const { rows } = await sql<KnownEvent>`
    select known.* from unnest(${eventIds}::text[]) as wanted (id), lateral (
      select event_id, branch_id, position, type, run_id from events
      where session_id = ${sessionId} and event_id = wanted.id limit 1
    ) as known
  `.execute(db);
  return rows;
}

/** A known id gets its first answer, whatever its text is now. Only another type or run shows that it is no retry. */
export function assertSameEvent(known: KnownEvent, type: string, runId: string | null): void {
  if (known.type === type && known.run_id === runId) return;
  const owner = known.run_id ? ` of run ${known.run_id}` : "";
  throw new ContinuityError("conflict", `The id ${known.event_id} already belongs to a ${known.type} event${owner}.`, {
    hint: "Give each event an id of its own.",
  });
}
