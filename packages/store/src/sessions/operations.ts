import type { Fact } from "@agent-continuity/core/events/event";
import { assertUserMayWrite } from "@agent-continuity/core/session/lease";
import { assertOwnerOrAdmin, notFound, reachesProject } from "../access/caller.ts";
import { assertUserExists } from "../access/users.ts";
import type { Handlers } from "../handlers.ts";
import { openLine } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import { handOffOperations } from "./hand-off.ts";
import { findSession, loadBranches } from "./load.ts";
import { viewSession } from "./view.ts";

export const sessionOperations: Handlers<
  "getSession" | "updateSession" | "handOff" | "answerHandoff" | "checkRecipient" | "transferSession"
> = {
  ...handOffOperations,

  getSession: async ({ db }, caller, request) => viewSession(await openLine(db, caller, request)),

  updateSession: (store, caller, { session_id, title, status, visibility }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const { session } = writer;
      const changes: Fact[] = [];
      if (title && title !== session.title) changes.push({ type: "session.renamed", title });
      if (status && status !== session.status) changes.push({ type: "session.status_changed", status });
      // To complete or archive a session ends the work on all of its branches, whichever one the caller stands on.
      const endsWork = status !== undefined && status !== "active" && status !== session.status;
      const affected = endsWork ? await loadBranches(writer.db, session_id) : [await writer.branch()];
      if (changes.length > 0) for (const branch of affected) assertUserMayWrite(branch, caller.user, writer.now);

      // Who may see a session is its owner's to decide, whoever holds a lease.
      if (visibility) assertOwnerOrAdmin(caller, session, "share or unshare");
      const dropsGuests = visibility === "private" && session.guests.length > 0;
      if (visibility && (visibility !== session.visibility || dropsGuests)) {
        changes.push({ type: "session.visibility_changed", visibility });
      }
      for (const change of changes) writer.append(await writer.mainBranch(), change);
      return viewSession(await writer.line());
    }),

  async transferSession(store, caller, { session_id, to }) {
    // The one way in which an admin reaches a private session, and it shows them nothing of it.
    const found = await findSession(store.db, session_id);
    if (!found || !reachesProject(caller, found.session.project)) throw notFound(`Session ${session_id}`);
    return writeSession(store, { ...caller, direct: true }, session_id, async (writer) => {
      await assertUserExists(writer.db, to);
      if (writer.session.owner !== to) writer.append(await writer.mainBranch(), { type: "session.transferred", to });
      return { session_id, owner: to };
    });
  },
};
