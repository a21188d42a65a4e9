import { sql } from "kysely";
import { assertReachesProject, type Caller, maySee } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { commit, type LockedState } from "../log/write-session.ts";
import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import { DATABASE_NOW, findSession, goneError, missingSessionError } from "./load.ts";
import { viewSession } from "./view.ts";

export const createOperations: Handlers<"createSession"> = {
  createSession(store, caller, { session_id = randomId("sess"), revive, at, ...body }) {
    const lock = (db: Db) => claimSessionId(db, caller, session_id, revive);
    return commit(store, caller, session_id, lock, async (writer) => {
      const created = !(await writer.earlierAttempt(session_id, "session.created"));
      if (created) {
        assertReachesProject(caller, body.project);
        writer.startSession({ type: "session.created", ...body }, at);
      }
      return { ...viewSession(await writer.line()), created };
    });
  },
};

/** Locks an id that may have no row yet, and gives its session if it has one. */
export async function claimSessionId(db: Db, caller: Caller, sessionId: string, revive: boolean): Promise<LockedState> {
  const { now } = await db
    .selectNoFrom([sql`pg_advisory_xact_lock(hashtextextended(${sessionId}, 0))`.as("lock"), DATABASE_NOW.as("now")])
    .executeTakeFirstOrThrow();
  const found = await findSession(db, sessionId, "for update");
  if (found && maySee(caller, found.session)) return { ...found, lastEpoch: found.session.epoch };
  if (found) throw await missingSessionError(db, caller, sessionId);

  const grave = await db.deleteFrom("tombstones").where("session_id", "=", sessionId).returningAll().executeTakeFirst();
  if (grave && !revive) throw goneError(grave);
  // Epochs go on from the tombstone's, so that no server's cache of the old session fits the new one.
  return { lastEpoch: grave?.epoch ?? 0, now: now.toISOString() };
}
