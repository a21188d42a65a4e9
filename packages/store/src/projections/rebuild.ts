import { isContinuityError } from "@agent-continuity/core/errors";
import type { Output } from "@agent-continuity/core/wire/contract";
import { assertStoreAdmin } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { storedBranchIds, storedSessionIds } from "../log/stored.ts";
import { loadBranches } from "../sessions/load.ts";
import type { Store } from "../store.ts";
import { compactSession } from "./compact.ts";
import { projectBranch } from "./project.ts";
import { replaySession } from "./replay.ts";

export const rebuildOperations: Handlers<"rebuild"> = {
  async rebuild(store, caller) {
    assertStoreAdmin(caller);
    const result: Output<"rebuild"> = { sessions: 0, failed: [] };
    for (const session_id of await storedSessionIds(store.db)) {
      try {
        await rebuildSession(store, session_id);
        result.sessions += 1;
      } catch (error) {
        // Only our own errors are shown: a parser's may quote the text of a private session.
        const message = isContinuityError(error) ? error.message : "Its events could not be folded.";
        result.failed.push({ session_id, message });
      }
    }
    return result;
  },
};

/** Only the replay holds the session's lock. Reads and appends go on while the rest is folded. */
async function rebuildSession(store: Store, session_id: string): Promise<void> {
  await store.db.transaction().execute(async (db) => {
    const row = await db
      .selectFrom("sessions")
      .select("epoch")
      .where("session_id", "=", session_id)
      .forUpdate()
      .executeTakeFirst();
    const wasRemovedMeanwhile = (await storedBranchIds(db, session_id)).length === 0;
    if (!wasRemovedMeanwhile) await replaySession(db, session_id, { minEpoch: row?.epoch });
  });
  store.sessions.forget(session_id);

  for (const { branch_id } of await loadBranches(store.db, session_id)) {
    while (await projectBranch(store, { session_id, branch_id }));
  }
  await compactSession(store, session_id);
}
