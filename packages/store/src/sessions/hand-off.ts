import { ContinuityError } from "@agent-continuity/core/errors";
import { answersOpenTo } from "@agent-continuity/core/session/handoff";
import { assertOwnerOrAdmin, assertReachesProject } from "../access/caller.ts";
import { assertCanCarryOn } from "../access/live-tokens.ts";
import type { Handlers } from "../handlers.ts";
import { writeSession } from "../log/write-session.ts";
import { viewSession } from "./view.ts";

export const handOffOperations: Handlers<"handOff" | "answerHandoff" | "checkRecipient"> = {
  async checkRecipient({ db }, caller, { project, to }) {
    assertReachesProject(caller, project);
    await assertCanCarryOn(db, caller, to, project);
    return { project, to };
  },

  handOff: (store, caller, { session_id, branch: wanted, event_id, at, to, note, dry_run }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const earlier = await writer.earlierAttempt(event_id, "handoff.offered");
      if (earlier) return viewSession(await writer.line(earlier.branch_id));

      const { session } = writer;
      if (to !== undefined) await assertCanCarryOn(writer.db, caller, to, session.project);
      if (to !== undefined && to !== session.owner && session.visibility === "private") {
        assertOwnerOrAdmin(caller, session, "let others see");
      }
      const branch = await writer.writableBranch(wanted);
      if (dry_run) return viewSession(await writer.line(branch.branch_id));

      // Nothing waits in a completed session, and in time it would be pruned.
      if (session.status === "completed") {
        writer.append(await writer.mainBranch(), { type: "session.status_changed", status: "active" });
      }
      if (branch.lease?.user === caller.user) {
        writer.append(branch, { type: "lease.ended", lease_id: branch.lease.lease_id, reason: "released" });
      }
      writer.append(branch, { type: "handoff.offered", to, note }, { event_id, at });
      return viewSession(await writer.line(branch.branch_id));
    }),

  answerHandoff: (store, caller, { session_id, event_id, at, offered_at, answer, note }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const session = viewSession(await writer.line());
      const { handoff } = session;
      if (await writer.earlierAttempt(event_id, "handoff.answered")) return session;
      if (!handoff || (offered_at && Date.parse(offered_at) !== Date.parse(handoff.at))) {
        throw new ContinuityError("conflict", "That handoff is no longer waiting.");
      }
      if (answer === "accepted" && handoff.answer === answer && handoff.to === caller.user) return session;
      if (!answersOpenTo(caller, session).includes(answer)) {
        const message = `This handoff is from ${handoff.from} to ${handoff.to ?? "anyone"}, and cannot be ${answer} by you.`;
        throw new ContinuityError("denied", message);
      }
      // An answer is no work on the branch, so it needs no lease.
      writer.append(
        await writer.branch(handoff.branch_id),
        { type: "handoff.answered", answer, note },
        { event_id, at },
      );
      return viewSession(await writer.line());
    }),
};
