import { type RawBuilder, sql } from "kysely";
import { indexBranch } from "../search/index-branch.ts";
import type { BranchRef, Store } from "../store.ts";

const MAX_STEPS = 25;

/**
 * Does the worker's job for the sessions that a read is about, so that it does not lag. A long backlog, as after a
 * large import, stays the worker's: this gives the number of events that are left.
 */
export async function catchUp(store: Store, sessionIds: RawBuilder<unknown>, maxSteps = MAX_STEPS): Promise<number> {
  const backlog = async () => {
    // `offset 0` keeps it to one probe for each session.
    const { rows } = await sql<BranchRef & { lag: number }>`
      select session_id, branch_id, lag from (${sessionIds}) as wanted, lateral (
        select branch_id,
          head_position - greatest(indexed_position, (branches.state::json ->> 'fork_position')::integer) as lag
        from branches join projections using (session_id, branch_id)
        where session_id = wanted.session_id and indexed_position < head_position
        offset 0
      ) as behind
      order by lag
    `.execute(store.db);
    return rows;
  };
  let steps = 0;
  for (const { session_id, branch_id } of await backlog()) {
    while (steps++ < maxSteps && (await indexBranch(store, { session_id, branch_id })));
  }
  return steps > maxSteps ? (await backlog()).reduce((sum, { lag }) => sum + lag, 0) : 0;
}
