import type { Run } from "@agent-continuity/core/session/run";
import { sql } from "kysely";
import type { Db } from "../schema.ts";
import { toRun } from "../sessions/rows.ts";

interface RunRef {
  session_id: string;
  run_id: string | null;
}

/** Loads runs of any number of sessions at once, and gives the way to look one up. */
export async function loadRuns(db: Db, refs: readonly RunRef[]): Promise<(ref: RunRef) => Run | undefined> {
  const { rows } = await sql<RunRef & { state: string }>`
    select session_id, run_id, state from (
      select distinct * from unnest(
        ${refs.map(({ session_id }) => session_id)}::text[], ${refs.map(({ run_id }) => run_id ?? "")}::text[]
      )
    ) as wanted (session_id, run_id), lateral (
      select state from runs where session_id = wanted.session_id and run_id = wanted.run_id offset 0
    ) as run
  `.execute(db);
  const runs = new Map(rows.map((row) => [`${row.session_id} ${row.run_id}`, toRun(row)]));
  return ({ session_id, run_id }) => runs.get(`${session_id} ${run_id}`);
}
