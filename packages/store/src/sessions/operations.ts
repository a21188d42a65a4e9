import type { Fact } from "@agent-continuity/core/events/event";
import { assertUserMayWrite } from "@agent-continuity/core/session/lease";
import { assertOwnerOrAdmin, notFound, reachesProject } from "../access/caller.ts";
import { assertUserExists } from "../access/users.ts";
import type { Handlers } from "../handlers.ts";
import { openLine } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import { findSession } from "./load.ts";
import { viewSession } from "./view.ts";

export const sessionOperations: Handlers<"getSession" | "updateSession" | "handOff" | "transferSession"> = {
  getSession: async ({ db }, caller, request) => viewSession(await openLine(db, caller, request)),

  updateSession: (store, caller, { session_id, title, status, visibility }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const { session } = writer;
      const changes: Fact[] = [];
      if (title && title !== session.title) changes.push({ type: "session.renamed", title });
      if (status && status !== session.status) changes.push({ type: "session.status_changed", status });
      if (changes.length > 0) assertUserMayWrite(await writer.branch(), caller.user, writer.now);

      // Who may see a session is its owner's to decide, whoever holds a lease.
      if (visibility) assertOwnerOrAdmin(caller, session, "share or unshare");
      const dropsGuests = visibility === "private" && session.guests.length > 0;
      if (visibility && (visibility !== session.visibility || dropsGuests)) {
        changes.push({ type: "session.visibility_changed", visibility });
      }
      for (const change of changes) writer.append(await writer.mainBranch(), change);
      return viewSession(await writer.line());
    }),

  handOff: (store, caller, { session_id, branch: wanted, event_id, at, to, note }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const earlier = await writer.earlierAttempt(event_id, "handoff.offered");
      if (earlier) return viewSession(await writer.line(earlier.branch_id));

      if (to !== undefined && !caller.direct) await assertUserExists(writer.db, to);
      if (to !== undefined && to !== writer.session.owner && writer.session.visibility === "private") {
        assertOwnerOrAdmin(caller, writer.session, "let others see");
      }
      const branch = await writer.writableBranch(wanted);
      if (branch.lease?.user === caller.user) {
        writer.append(branch, { type: "lease.ended", lease_id: branch.lease.lease_id, reason: "released" });
      }
      writer.append(branch, { type: "handoff.offered", to, note }, { event_id, at });
      return viewSession(await writer.line(branch.branch_id));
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
