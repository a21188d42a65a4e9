import type { Situation } from "@agent-continuity/core/packet/situation";
import { liveLease } from "@agent-continuity/core/session/lease";
import type { Line } from "../log/read.ts";
import type { Db } from "../schema.ts";
import { toBranch } from "../sessions/rows.ts";

/** What a packet says that its branch's own events do not: the session as it is now, the lease, and late records. */
export async function situationOf(db: Db, line: Line): Promise<Situation> {
  const { session, branch, now } = line;
  return {
    sessionId: session.session_id,
    branchId: branch.branch_id,
    hasBranches: await hasOtherBranches(db, line),
    title: session.title,
    status: session.status,
    now,
    lease: liveLease(branch, now),
    lateBranches: await lateBranchNames(db, line),
  };
}

async function hasOtherBranches(db: Db, { session, branch }: Line): Promise<boolean> {
  const other = await db
    .selectFrom("branches")
    .select("branch_id")
    .where("session_id", "=", session.session_id)
    .where("branch_id", "!=", branch.branch_id)
    .limit(1)
    .executeTakeFirst();
  return other !== undefined;
}

async function lateBranchNames(db: Db, { session, branch }: Line): Promise<string[]> {
  const rows = await db
    .selectFrom("branches")
    .selectAll()
    .where("session_id", "=", session.session_id)
    .where("reason", "=", "late")
    .orderBy("written_at")
    .orderBy("name")
    .execute();
  return rows
    .map(toBranch)
    .filter((side) => side.ancestry.at(-1)?.branch_id === branch.branch_id)
    .map(({ name }) => name);
}
