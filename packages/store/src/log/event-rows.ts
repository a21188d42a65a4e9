// Between events and the rows of the table `events`.
import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { upgradeBody } from "@agent-continuity/core/events/versions";
import type { Segment } from "@agent-continuity/core/log/ancestry";
import { type Session, wasWrittenElsewhere } from "@agent-continuity/core/session/session";
import {
  type AliasedRawBuilder,
  type Expression,
  type RawBuilder,
  type Selectable,
  type SelectQueryBuilder,
  sql,
  type SqlBool,
} from "kysely";
import { PLANNED_ONCE } from "../engines/over-pool.ts";
import type { Database, Db } from "../schema.ts";
import type { SealedEvent } from "./seal.ts";

const UNIQUE_VIOLATION = "23505";

export const PAGE_EVENTS = 1000;
export const PAGE_BYTES: number = 8 * 1024 * 1024;

/** The size of the bodies before this row's, which a page is cut by. Postgres knows it without reading them. */
export const BYTES_BEFORE: AliasedRawBuilder<number, "bytes_before"> = sql<number>`
  sum(octet_length(body)) over (order by position) - octet_length(body)`.as("bytes_before");

export const EVENT_COLUMNS: RawBuilder<unknown> = sql`
  store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id, occurred_at,
  body_digest, hash, erased, salt, body`;

/**
 * Events as a table with `EVENT_COLUMNS`, from two parameters however many they are. Canonical JSON has no raw line
 * break, so the bodies travel as lines, and neither side has to escape or parse them.
 */
export function eventsAsTable(events: readonly SealedEvent[]): RawBuilder<unknown> {
  const envelopes = JSON.stringify(events.map(({ body: _body, ...envelope }) => envelope));
  const bodies = events.map((event) => event.body).join("\n");
  return sql`rows from (
    json_to_recordset(${envelopes}::json) as (
      store_id text, session_id text, branch_id text, position integer, epoch integer, event_id text, type text,
      version smallint, run_id text, author_id text, occurred_at timestamptz, body_digest text, hash text,
      erased boolean, salt text, recorded_at timestamptz),
    string_to_table(${bodies}::text, chr(10))
  ) as incoming (
    store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id, occurred_at,
    body_digest, hash, erased, salt, recorded_at, body)`;
}

export async function insertEvents(db: Db, events: readonly (SealedEvent & { recorded_at: string })[]): Promise<void> {
  await sql`${PLANNED_ONCE}
    insert into events (${EVENT_COLUMNS}, recorded_at) select ${EVENT_COLUMNS}, recorded_at from ${eventsAsTable(events)}
  `.execute(db);
}

export function isRepeatedEvent(error: unknown): boolean {
  const { code, table } = error as { code?: string; table?: string };
  return code === UNIQUE_VIOLATION && table === "events";
}

/** Written as literals, so that the planner can tell that a partial index applies. */
export function ofType(...types: readonly EventType[]): Expression<SqlBool> {
  return sql<SqlBool>`events.type in (${sql.join(types.map((type) => sql.lit(type)))})`;
}

export function within(segments: readonly Segment[]): Expression<SqlBool> {
  if (segments.length === 0) return sql<SqlBool>`false`;
  const ranges = segments.map(
    ({ branch_id, first, last }) => sql`(branch_id = ${branch_id} and position between ${first} and ${last})`,
  );
  return sql<SqlBool>`(${sql.join(ranges, sql` or `)})`;
}

export type EventRow = Omit<Selectable<Database["events"]>, "store_id" | "session_id" | "body_digest" | "salt"> & {
  author: string | null;
};

export function selectEvents(db: Db, sessionId: string): SelectQueryBuilder<Database, "events", EventRow> {
  return db
    .selectFrom("events")
    .where("events.session_id", "=", sessionId)
    .select(["branch_id", "position", "epoch", "event_id", "type", "version", "run_id", "author_id"])
    .select(["occurred_at", "recorded_at", "hash", "erased", "body"])
    .select(sql<string | null>`(select name from users where user_id = author_id)`.as("author"));
}

/** `T` is for a caller whose query has already chosen the type. */
export function toLogEvent<T extends EventType = EventType>(
  session: Pick<Session, "arrival">,
  row: EventRow,
): LogEvent<T> {
  const type = row.type as EventType;
  const isClaimed = wasWrittenElsewhere(session, row);
  return {
    position: row.position,
    event_id: row.event_id,
    type,
    ...upgradeBody(type, row.version, JSON.parse(row.body)),
    branch_id: row.branch_id,
    run_id: row.run_id,
    author: (isClaimed ? session.arrival?.authors[row.author_id] : row.author) ?? "unknown",
    ...(isClaimed && { author_claimed: true }),
    ...(row.erased && { erased: true }),
    at: row.occurred_at.toISOString(),
    recorded_at: row.recorded_at.toISOString(),
    hash: row.hash,
  } as LogEvent<T>;
}
