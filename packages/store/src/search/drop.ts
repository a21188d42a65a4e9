import type { Db } from "../schema.ts";

/** Removes a session's index, inside the transaction that resets or removes its projections. */
export async function dropIndex(_db: Db, _sessionId: string): Promise<void> {}

export async function dropCursors(_db: Db, _sessionId: string): Promise<void> {}
