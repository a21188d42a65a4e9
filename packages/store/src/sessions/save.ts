import type { Branch } from "@agent-continuity/core/session/branch";
import type { Run } from "@agent-continuity/core/session/run";
import type { Session } from "@agent-continuity/core/session/session";
import { sql } from "kysely";
import { PLANNED_ONCE } from "../engines/over-pool.ts";
import type { Db } from "../schema.ts";
import { branchRow, runRow, sessionRow } from "./rows.ts";

/** Writes a ledger's rows, new or changed, in one statement. The caller holds the session's lock. */
export async function saveLedger(db: Db, session: Session, branches: Branch[], runs: Run[]): Promise<void> {
  const { session_id } = session;
  const branchRows = JSON.stringify(branches.map((branch) => branchRow(session_id, branch)));
  const runRows = JSON.stringify(runs.map((run) => runRow(session_id, run)));
  await sql`${PLANNED_ONCE}
    with saved_branches as (
      insert into branches select * from json_populate_recordset(null::branches, ${branchRows}::json)
      on conflict (session_id, branch_id) do update
      set (name, reason, head_position, head_hash, written_at, renewed_at, state) = (
        excluded.name, excluded.reason, excluded.head_position, excluded.head_hash, excluded.written_at,
        excluded.renewed_at, excluded.state)
      returning session_id, branch_id
    ), saved_projections as (
      insert into projections (session_id, branch_id) select * from saved_branches on conflict do nothing
    ), saved_runs as (
      insert into runs select * from json_populate_recordset(null::runs, ${runRows}::json)
      on conflict (session_id, run_id) do update
      set (branch_id, end_branch_id, end_position, state) = (
        excluded.branch_id, excluded.end_branch_id, excluded.end_position, excluded.state)
    )
    insert into sessions select * from json_populate_record(null::sessions, ${JSON.stringify(sessionRow(session))}::json)
    on conflict (session_id) do update
    set (epoch, updated_at, project, owner, guests, visibility, status, sealed, kind, awaits_user, state) = (
      excluded.epoch, excluded.updated_at, excluded.project, excluded.owner, excluded.guests, excluded.visibility,
      excluded.status, excluded.sealed, excluded.kind, excluded.awaits_user, excluded.state)
  `.execute(db);
}
