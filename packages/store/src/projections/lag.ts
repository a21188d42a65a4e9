// "The head is ahead of the projection" is the outbox: it survives any crash, and needs no table of its own.
import { sql } from "kysely";
import type { BranchRef, Store } from "../store.ts";

export interface LaggingBranch extends BranchRef {
  /** How many events are still to be folded or indexed. */
  lag: number;
}

const SWEEP_SIZE = 1000;

/** The branches with events that are not yet folded or indexed, the most recently written first. */
export function laggingBranches({ db }: Store, limit: number = SWEEP_SIZE): Promise<LaggingBranch[]> {
  const lag = sql<number>`head_position - least(position, indexed_position)`;
  return db
    .selectFrom("branches")
    .innerJoin("projections", (on) =>
      on
        .onRef("projections.session_id", "=", "branches.session_id")
        .onRef("projections.branch_id", "=", "branches.branch_id"),
    )
    .select(["branches.session_id", "branches.branch_id", lag.as("lag")])
    .where(lag, ">", 0)
    .orderBy("written_at", "desc")
    .limit(limit)
    .execute();
}

/** The sessions that were folded further since they were last compacted. */
export async function sessionsToCompact({ db }: Store, limit: number = SWEEP_SIZE): Promise<string[]> {
  const rows = await db
    .selectFrom("projections")
    .select("session_id")
    .distinct()
    .whereRef("compacted_position", "<", "position")
    .limit(limit)
    .execute();
  return rows.map((row) => row.session_id);
}
