import { ContinuityError } from "@agent-continuity/core/errors";
import { Ledger } from "@agent-continuity/core/session/ledger";
import type { Session } from "@agent-continuity/core/session/session";
import type { Caller } from "../access/caller.ts";
import type { Db } from "../schema.ts";
import { loadSession } from "../sessions/load.ts";
import type { Store } from "../store.ts";
import { loadScrub } from "./censor.ts";
import { SessionWriter } from "./writer.ts";

export type Work<T> = (writer: SessionWriter) => Promise<T>;

/** What a commit starts from, read under the session's lock. There is no `session` before its first event. */
export interface LockedState {
  session?: Session;
  lastEpoch: number;
  now: string;
}

/** Every write but a plain append goes through here: lock the session, decide, commit. */
export function writeSession<T>(store: Store, caller: Caller, sessionId: string, work: Work<T>): Promise<T> {
  return writeEvenIfSealed(store, caller, sessionId, async (writer) => {
    const { moved_to } = writer.session;
    if (moved_to === null) return work(writer);
    throw new ContinuityError("conflict", `Session ${sessionId} has moved to ${moved_to}, and this copy is sealed.`, {
      hint: `Carry on there: agent-continuity login ${moved_to}`,
    });
  });
}

export function writeEvenIfSealed<T>(store: Store, caller: Caller, sessionId: string, work: Work<T>): Promise<T> {
  const lock = async (db: Db): Promise<LockedState> => {
    const { session, now } = await loadSession(db, caller, sessionId, "for update");
    return { session, lastEpoch: session.epoch, now };
  };
  return commit(store, caller, sessionId, lock, work);
}

/** Inside `lock` and `work`, use only the transaction: PGlite has one connection, and would wait for itself. */
export async function commit<T>(
  store: Store,
  caller: Caller,
  session_id: string,
  lock: (db: Db) => Promise<LockedState>,
  work: Work<T>,
): Promise<T> {
  const { redactor } = await store.policy.get();
  const { result, movedBranchIds } = await store.db.transaction().execute(async (db) => {
    const { session, lastEpoch, now } = await lock(db);
    const writer = new SessionWriter({
      db,
      caller,
      origin: { store_id: store.id, session_id, author_id: caller.user_id, epoch: lastEpoch + 1, now },
      ledger: new Ledger(session_id, session),
      redactor,
      scrub: session ? await loadScrub(db, session) : null,
    });
    const result = await work(writer);
    await writer.save();
    return { result, movedBranchIds: writer.movedBranchIds };
  });
  store.sessions.forget(session_id);
  for (const branch_id of movedBranchIds) store.onAppend({ session_id, branch_id });
  return result;
}
