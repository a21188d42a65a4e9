// The log as its bytes stand, for what may not lean on a projection: verifying, backing up, erasing and rebuilding.
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import { type Expression, sql, type SqlBool } from "kysely";
import type { Db } from "../schema.ts";
import { BYTES_BEFORE, PAGE_BYTES } from "./event-rows.ts";

/** Few, since the embedded engine answers nobody while it runs a statement. */
const PAGE_EVENTS = 250;

export function storedSessionIds(db: Db): Promise<string[]> {
  return distinctIds(db, "session_id", sql<SqlBool>`true`);
}

export function storedBranchIds(db: Db, sessionId: string): Promise<string[]> {
  return distinctIds(db, "branch_id", sql<SqlBool>`session_id = ${sessionId}`);
}

/** Hops along the primary key from one id to the next, instead of reading every event. */
async function distinctIds(db: Db, column: "session_id" | "branch_id", scope: Expression<SqlBool>): Promise<string[]> {
  const id = sql.ref(column);
  const { rows } = await sql<{ id: string }>`
    with recursive found (id) as (
      select min(${id}) from events where ${scope}
      union all
      select (select min(${id}) from events where ${scope} and ${id} > found.id) from found where found.id is not null
    )
    select id from found where id is not null
  `.execute(db);
  return rows.map((row) => row.id);
}

/** The events that one branch wrote, in order, holding only a page of them at a time. */
export async function* storedEvents(
  db: Db,
  sessionId: string,
  branchId: string,
  filter: Expression<SqlBool> = sql<SqlBool>`true`,
): AsyncGenerator<StoredEvent> {
  for (let after = 0; ;) {
    const page = db
      .selectFrom("events")
      .selectAll()
      .select(BYTES_BEFORE)
      .where("session_id", "=", sessionId)
      .where("branch_id", "=", branchId)
      .where("position", ">", after)
      .where(filter)
      .orderBy("position")
      .limit(PAGE_EVENTS);
    const rows = await db
      .selectFrom(page.as("page"))
      .selectAll()
      .where("bytes_before", "<", PAGE_BYTES)
      .orderBy("position")
      .execute();
    if (rows.length === 0) return;
    for (const { bytes_before: _bytes, occurred_at, recorded_at, ...event } of rows) {
      after = event.position;
      yield { ...event, occurred_at: occurred_at.toISOString(), recorded_at: recorded_at.toISOString() };
    }
  }
}

export async function* storedSessionEvents(
  db: Db,
  sessionId: string,
  filter?: Expression<SqlBool>,
): AsyncGenerator<StoredEvent> {
  for (const branchId of await storedBranchIds(db, sessionId)) yield* storedEvents(db, sessionId, branchId, filter);
}

export async function storedHashAt(
  db: Db,
  sessionId: string,
  branchId: string,
  position: number,
): Promise<string | undefined> {
  const row = await db
    .selectFrom("events")
    .select("hash")
    .where("session_id", "=", sessionId)
    .where("branch_id", "=", branchId)
    .where("position", "=", position)
    .executeTakeFirst();
  return row?.hash;
}
