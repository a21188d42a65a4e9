import { sql } from "kysely";
import type { Db } from "../schema.ts";

/** Removes a session's index, inside the transaction that resets or removes its projections. */
export async function dropIndex(db: Db, sessionId: string): Promise<void> {
  await db.deleteFrom("passages").where("session_id", "=", sessionId).execute();
  await sql`update projections set index_behind = true where session_id = ${sessionId}`.execute(db);
}

export async function dropCursors(db: Db, sessionId: string): Promise<void> {
  await db.deleteFrom("cursors").where("session_id", "=", sessionId).execute();
}
