// Where a run's events go, given its branch's lease.
import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { Branch } from "@agent-continuity/core/session/branch";
import { admit, refusalError } from "@agent-continuity/core/session/lease";
import type { Run } from "@agent-continuity/core/session/run";
import { fork } from "../branches/fork.ts";
import type { SessionWriter } from "../log/writer.ts";
import { findBranch } from "../sessions/load.ts";

/** A run, or with no `position` one that is about to begin. */
type Entrant = Pick<Run, "run_id" | "branch_id" | "agent"> & { position?: number };

/** The run's own branch, if the lease allows. Else a late record gets a side branch, and any other is refused. */
export async function branchForRun(writer: SessionWriter, run: Entrant, late: boolean): Promise<Branch> {
  if (!late) writer.assertNotArchived();
  const branch = await writer.branch(run.branch_id);
  const admission = admit(branch, { ...run, user: writer.caller.user }, writer.now);
  if (admission.kind === "admitted") return branch;
  if (admission.kind === "expired") {
    writer.append(branch, { type: "lease.ended", lease_id: admission.lease.lease_id, reason: "expired" });
    return branch;
  }
  if (late) return sideBranch(writer, branch, run);
  throw refusalError(branch, admission);
}

/** One for each run, forked where the run last wrote, so that it reads as the run saw it. */
async function sideBranch(writer: SessionWriter, parent: Branch, run: Entrant): Promise<Branch> {
  const branch_id = idFromHex("br", sha256Hex(`late ${run.run_id}`));
  // The run may have begun, or been put aside, in this very commit.
  await writer.save();
  if (await findBranch(writer.db, writer.session.session_id, branch_id)) return writer.branch(branch_id);
  const position = run.position === undefined ? parent.head_position : await lastPositionOf(writer, run);
  return fork(writer, parent, {
    branch_id,
    name: `late-${run.run_id.slice(0, 12)}`,
    position,
    reason: "late",
    switched: false,
  });
}

async function lastPositionOf({ db, session }: SessionWriter, run: Entrant): Promise<number> {
  const last = await db
    .selectFrom("events")
    .select("position")
    .where("session_id", "=", session.session_id)
    .where("branch_id", "=", run.branch_id)
    .where("run_id", "=", run.run_id)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirstOrThrow();
  return last.position;
}
