import { sameHolder } from "@agent-continuity/core/session/branch";
import { admit, leaseView, refusalError } from "@agent-continuity/core/session/lease";
import type { Handlers } from "../handlers.ts";
import { writeSession } from "../log/write-session.ts";
import { randomId } from "../random.ts";

export const leaseOperations: Handlers<"acquireLease" | "releaseLease"> = {
  acquireLease: (store, caller, { session_id, branch: wanted, lease_id: asked, agent, ttl_seconds, force }) =>
    writeSession(store, caller, session_id, async (writer) => {
      writer.assertNotArchived();
      const branch = await writer.branch(wanted);
      const holder = { user: caller.user, agent };
      const admission = admit(branch, holder, writer.now);
      const { lease } = branch;
      // A forced request that comes again must not take the lease from its own first attempt.
      const renews = lease !== null && sameHolder(lease, holder) && (!force || lease.lease_id === asked);

      if (admission.kind === "held" && !force) throw refusalError(branch, admission);
      if (lease && !renews) {
        const reason = admission.kind === "expired" ? "expired" : "taken_over";
        writer.append(branch, { type: "lease.ended", lease_id: lease.lease_id, reason });
      }
      const lease_id = renews ? lease.lease_id : (asked ?? randomId("lease"));
      writer.append(branch, { type: "lease.acquired", lease_id, agent, ttl_seconds });
      const view = leaseView(await writer.branch(branch.branch_id), { ...holder, lease_id, ttl_seconds });
      return { session_id, branch_id: branch.branch_id, ...view };
    }),

  releaseLease: (store, caller, { session_id, branch: wanted, agent }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const branch = await writer.branch(wanted);
      const { branch_id, lease } = branch;
      const admission = admit(branch, { user: caller.user, agent }, writer.now);
      if (admission.kind === "held") throw refusalError(branch, admission);
      if (!lease || admission.kind === "expired") {
        return { session_id, branch_id, released: false, lease_id: null, expires_at: null };
      }
      writer.append(branch, { type: "lease.ended", lease_id: lease.lease_id, reason: "released" });
      return { session_id, branch_id, released: true, lease_id: lease.lease_id, expires_at: writer.now };
    }),
};
