import { createHash } from "node:crypto";
import { isContinuityError } from "@agent-continuity/core/errors";
import { cursorIdFromHex, type CursorState } from "@agent-continuity/core/expand/cursor";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { sql } from "kysely";
import { type Caller, notFound } from "../access/caller.ts";
import { type Line, openLine } from "../log/read.ts";
import type { Store } from "../store.ts";

const LIFETIME_DAYS = 7;
const CURSOR_ID = /^cur_\d+$/;

/**
 * Gives the cursor's id, which is the same for the same user and state. The commit does not wait for the disk: a
 * cursor that a crash loses costs its reader one more packet.
 */
export async function saveCursor({ db }: Store, caller: Caller, cursor: CursorState): Promise<string> {
  const state = canonicalJson(cursor);
  const id = cursorIdFromHex(createHash("sha256").update(`${caller.user_id} ${state}`).digest("hex"));
  await sql`
    insert into cursors (cursor_id, session_id, expires_at, state)
    select ${id}, ${cursor.session_id}, now() + make_interval(days => ${LIFETIME_DAYS}), ${state}
    from set_config('synchronous_commit', 'off', true)
    on conflict (cursor_id) do update set expires_at = excluded.expires_at
    where cursors.expires_at < excluded.expires_at - interval '1 hour'
  `.execute(db);
  return id;
}

/** A cursor is no credential: to anyone who may not read its session, it does not exist. */
export async function openCursor(
  store: Store,
  caller: Caller,
  id: string,
): Promise<{ cursor: CursorState; line: Line }> {
  const missing = notFound(
    `Cursor ${id}`,
    `A cursor lasts ${LIFETIME_DAYS} days, or until an erasure. Give the session's id instead, or resume it again.`,
  );
  const cursor = CURSOR_ID.test(id) && (await findCursor(store, id));
  if (!cursor) throw missing;
  try {
    const line = await openLine(store.db, caller, { session_id: cursor.session_id, branch: cursor.branch_id });
    return { cursor, line: { ...line, branch: { ...line.branch, head_position: cursor.head } } };
  } catch (error) {
    throw isContinuityError(error, "not_found") ? missing : error;
  }
}

export async function sweepCursors({ db }: Store): Promise<void> {
  await sql`delete from cursors where expires_at <= now()`.execute(db);
}

async function findCursor({ db }: Store, id: string): Promise<CursorState | undefined> {
  const row = await db
    .selectFrom("cursors")
    .select("state")
    .where("cursor_id", "=", id)
    .where("expires_at", ">", sql<Date>`now()`)
    .executeTakeFirst();
  return row && JSON.parse(row.state);
}
