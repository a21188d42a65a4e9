import { assertUserMayWrite } from "@agent-continuity/core/session/lease";
import { sql, type SqlBool } from "kysely";
import { assertOwnerOrAdmin, assertStoreAdmin, notFound } from "../access/caller.ts";
import { purgeFiles } from "../erasure/purge-files.ts";
import type { Handlers } from "../handlers.ts";
import { writeEvenIfSealed } from "../log/write-session.ts";
import { loadBranches } from "../sessions/load.ts";
import { prune } from "./prune.ts";
import { describeRemovals, removeSession } from "./remove.ts";

export const retentionOperations: Handlers<"deleteSession" | "prune"> = {
  async deleteSession(store, caller, { session_id, apply }) {
    const removed = await writeEvenIfSealed(store, caller, session_id, async (writer) => {
      assertOwnerOrAdmin(caller, writer.session, "delete");
      for (const branch of await loadBranches(writer.db, session_id))
        assertUserMayWrite(branch, caller.user, writer.now);
      const [removal] = await describeRemovals(writer.db, caller, sql<SqlBool>`session_id = ${session_id}`);
      if (!removal) throw notFound(`Session ${session_id}`);
      if (apply) await removeSession(writer, "deleted");
      return removal;
    });
    return { ...removed, applied: apply, warning: apply ? await purgeFiles(store) : null };
  },

  async prune(store, caller, request) {
    assertStoreAdmin(caller);
    const pruned = await prune(store, caller, request);
    return { ...pruned, warning: request.apply ? await purgeFiles(store) : null };
  },
};
