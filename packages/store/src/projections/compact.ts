// Compaction summarises finished runs and thins old checkpoints. It deletes no event.
import type { Checkpoint } from "@agent-continuity/core/checkpoint/checkpoint";
import { summariseRun } from "@agent-continuity/core/checkpoint/run-summary";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { sql, type SqlBool } from "kysely";
import { findLine, type Line } from "../log/read.ts";
import type { Db } from "../schema.ts";
import type { BranchRef, Store } from "../store.ts";
import { CHECKPOINT_SPACING, checkpointAt, foldThrough } from "./checkpoints.ts";

/** About twice this many of the latest checkpoints all stay. Before them, the gaps double as the age does. */
const DENSE_CHECKPOINTS = 4;

interface Target extends BranchRef {
  generation: number;
  position: number;
  compacted_position: number;
}

export async function compactSession({ db }: Store, sessionId: string): Promise<void> {
  const targets = await db
    .selectFrom("projections")
    .select(["session_id", "branch_id", "generation", "position", "compacted_position"])
    .where("session_id", "=", sessionId)
    .whereRef("compacted_position", "<", "position")
    .execute();
  for (const target of targets) {
    const line = await findLine(db, target);
    if (!line) return;
    await summariseRuns(db, line, target);
    await thinCheckpoints(db, target);
    await db.updateTable("projections").set({ compacted_position: target.position }).where(isStill(target)).execute();
  }
}

function isStill({ session_id, branch_id, generation }: Target) {
  return sql<SqlBool>`session_id = ${session_id} and branch_id = ${branch_id} and generation = ${generation}`;
}

async function summariseRuns(db: Db, line: Line, target: Target): Promise<void> {
  const runs = await db
    .selectFrom("runs")
    .select(["run_id", "end_position"])
    .where("session_id", "=", target.session_id)
    .where("end_branch_id", "=", target.branch_id)
    .where("end_position", ">", target.compacted_position)
    .where("end_position", "<=", target.position)
    .orderBy("end_position")
    .$narrowType<{ end_position: number }>()
    .execute();

  let checkpoint: Checkpoint | undefined;
  for (const { run_id, end_position } of runs) {
    checkpoint =
      checkpoint && end_position - checkpoint.position < CHECKPOINT_SPACING
        ? await foldThrough(db, line, checkpoint, end_position)
        : await checkpointAt(db, line, end_position);
    // The lock makes an erasure wait for this row, or else stops this row from being written.
    await sql`
      insert into run_summaries
      select session_id, ${run_id}::text, ${canonicalJson(summariseRun(checkpoint, run_id))}::text
      from projections where ${isStill(target)} for share
      on conflict (session_id, run_id) do update set summary = excluded.summary
    `.execute(db);
  }
}

async function thinCheckpoints(db: Db, { session_id, branch_id, position }: Target): Promise<void> {
  const ofBranch = sql<SqlBool>`session_id = ${session_id} and branch_id = ${branch_id}`;
  const stored = await db.selectFrom("checkpoints").select("position").where(ofBranch).execute();
  const spare = stored.map((row) => row.position).filter((candidate) => !isWorthKeeping(candidate, position));
  if (spare.length > 0) await db.deleteFrom("checkpoints").where(ofBranch).where("position", "in", spare).execute();
}

export function isWorthKeeping(position: number, head: number): boolean {
  const age = (head - position) / CHECKPOINT_SPACING;
  const gap = 2 ** Math.floor(Math.log2(Math.max(1, age / DENSE_CHECKPOINTS)));
  return (position / CHECKPOINT_SPACING) % gap === 0;
}
