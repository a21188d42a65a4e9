// The source's side of a move: the session is sealed, then packed.
import type { Readable } from "node:stream";
import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertOwnerOrAdmin, type Caller } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { writeEvenIfSealed } from "../log/write-session.ts";
import { loadSession } from "../sessions/load.ts";
import type { Store } from "../store.ts";
import { sessionRecords } from "./backup.ts";
import { encodeArchive } from "./codec.ts";

export const sealOperations: Handlers<"sealSession"> = {
  sealSession: (store, caller, { session_id, moved_to }) =>
    writeEvenIfSealed(store, caller, session_id, async (writer) => {
      assertOwnerOrAdmin(caller, writer.session, "move");
      const before = writer.session.moved_to;
      if (before !== null && moved_to !== null && before !== moved_to) {
        throw new ContinuityError("conflict", `Session ${session_id} has already moved to ${before}.`);
      }
      if (before !== moved_to) writer.append(await writer.mainBranch(), { type: "session.sealed", moved_to });
      return { session_id, moved_to };
    }),
};

/** One session's archive. It holds every snapshot and erasure key, so it is only for those who hold the store itself. */
export async function packSession({ id, db }: Store, caller: Caller, sessionId: string): Promise<Readable> {
  const { session } = await loadSession(db, caller, sessionId);
  if (!caller.direct) throw new ContinuityError("denied", "A session can be pushed only from a store of one's own.");
  const authorIds = db.selectFrom("events").select("author_id").where("session_id", "=", sessionId);
  const users = await db.selectFrom("users").selectAll().where("user_id", "in", authorIds).execute();

  async function* records(): AsyncGenerator<ArchiveRecord> {
    for (const [user_id, name] of Object.entries(session.arrival?.authors ?? {}))
      yield { record: "user", user_id, name };
    for (const user of users) yield { record: "user", ...user };
    yield* sessionRecords(db, session);
  }
  return encodeArchive(id, records());
}
