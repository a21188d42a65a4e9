import type { LogEvent } from "@agent-continuity/core/events/event";
import type { EventPlace } from "@agent-continuity/core/search/matches";
import type { Session } from "@agent-continuity/core/session/session";
import { sql } from "kysely";
import { type EventRow, toLogEvent } from "../log/event-rows.ts";
import type { Db } from "../schema.ts";

const MAX_BYTES = 32 * 1024 * 1024;

/** The events at these places, in the order given. Large events shorten the answer, but never to nothing. */
export async function readPlaces<Place extends EventPlace & { session: Session }>(
  db: Db,
  places: readonly Place[],
): Promise<{ place: Place; event: LogEvent }[]> {
  if (places.length === 0) return [];
  const { rows } = await sql<EventRow & { index: number }>`
    select index, branch_id, position, epoch, event_id, type, version, run_id, author_id, occurred_at, recorded_at,
      hash, erased, body, (select name from users where user_id = author_id) as author
    from (
      select event.*, (number - 1)::integer as index,
        sum(octet_length(body)) over (order by number) - octet_length(body) as bytes_before
      from unnest(
        ${places.map(({ session_id }) => session_id)}::text[],
        ${places.map(({ branch_id }) => branch_id)}::text[],
        ${places.map(({ position }) => position)}::integer[]
      ) with ordinality as place (session_id, branch_id, position, number),
      lateral (
        select * from events
        where (session_id, branch_id, position) = (place.session_id, place.branch_id, place.position)
        limit 1
      ) as event
    ) as sized
    where bytes_before < ${MAX_BYTES}
    order by index
  `.execute(db);
  return rows.flatMap((row) => {
    const place = places[row.index];
    return place ? [{ place, event: toLogEvent(place.session, row) }] : [];
  });
}
