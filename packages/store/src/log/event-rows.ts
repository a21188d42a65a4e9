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
const MAX_LISTED_SEGMENTS = 8;

export const PAGE_EVENTS = 1000;
export const PAGE_BYTES: number = 8 * 1024 * 1024;

/** The size of the bodies before this row's, which a page is cut by. Postgres knows it without reading them. */
export const BYTES_BEFORE: AliasedRawBuilder<number, "bytes_before"> = sql<number>`
  sum(octet_length(body)) over (order by position) - octet_length(body)`.as("bytes_before");

export const EVENT_COLUMNS: RawBuilder<unknown> = sql`
  store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id, occurred_at,
  body_digest, hash, erased, salt, body`;

/**
 * Events as a table with `EVENT_COLUMNS` and `recorded_at`, from one parameter however many they are. Neither an
 * envelope nor canonical JSON has a raw tab or line break, so they travel as lines, and nothing is escaped or parsed.
 */
export function eventsAsTable(events: readonly (SealedEvent & { recorded_at?: string })[]): RawBuilder<unknown> {
  return sql`(
    select
      field[1] as store_id, field[2] as session_id, field[3] as branch_id, field[4]::integer as position,
      field[5]::integer as epoch, field[6] as event_id, field[7] as type, field[8]::smallint as version,
      field[9] as run_id, field[10] as author_id, field[11]::timestamptz as occurred_at, field[12] as body_digest,
      field[13] as hash, field[14]::boolean as erased, field[15] as salt, field[16]::timestamptz as recorded_at,
      field[17] as body
    from (
      select string_to_array(string_to_table(${events.map(lineOf).join("\n")}::text, chr(10)), chr(9), '') as field
    ) as lines
  ) as incoming`;
}

function lineOf(event: SealedEvent & { recorded_at?: string }): string {
  const { store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id } = event;
  const { occurred_at, body_digest, hash, erased, salt, recorded_at, body } = event;
  const place = [store_id, session_id, branch_id, position, epoch, event_id, type, version, run_id, author_id];
  return [...place, occurred_at, body_digest, hash, erased, salt, recorded_at, body].join("\t");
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

/** Whether the body has `follows`. Keys are sorted, so it stands near the start, before any key of a tool's input. */
export const IS_LATE: RawBuilder<SqlBool> = sql<SqlBool>`
  (split_part(left(events.body, 2000), '"input":', 1) like '%"follows":%')`;

export function within(segments: readonly Segment[]): Expression<SqlBool> {
  if (segments.length === 0) return sql<SqlBool>`false`;
  if (segments.length > MAX_LISTED_SEGMENTS) return withinMany(segments);
  const ranges = segments.map(
    ({ branch_id, first, last }) => sql`(branch_id = ${branch_id} and position between ${first} and ${last})`,
  );
  return sql<SqlBool>`(${sql.join(ranges, sql` or `)})`;
}

/** Four parameters however deep a fork lies. A condition for each segment would take longer to plan than to run. */
function withinMany(segments: readonly Segment[]): Expression<SqlBool> {
  const ranges = new Map<string, string[]>();
  for (const { branch_id, first, last } of segments)
    ranges.set(branch_id, [...(ranges.get(branch_id) ?? []), `[${first},${last}]`]);
  const byBranch = Object.fromEntries([...ranges].map(([branchId, own]) => [branchId, `{${own.join()}}`]));
  const [lowest, highest] = [
    Math.min(...segments.map(({ first }) => first)),
    Math.max(...segments.map(({ last }) => last)),
  ];
  return sql<SqlBool>`(
    branch_id = any(${[...ranges.keys()]}::text[]) and position between ${lowest} and ${highest}
    and position <@ (${JSON.stringify(byBranch)}::jsonb ->> branch_id)::int4multirange)`;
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
