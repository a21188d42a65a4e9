// A ledger row is its state as JSON, beside the columns that queries filter on and that a plain append moves.
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import type { Branch } from "@agent-continuity/core/session/branch";
import type { Run } from "@agent-continuity/core/session/run";
import type { Session } from "@agent-continuity/core/session/session";
import type { Insertable, Selectable } from "kysely";
import type { Database } from "../schema.ts";

type Row<Table extends keyof Database> = Selectable<Database[Table]>;
type NewRow<Table extends keyof Database> = Insertable<Database[Table]>;

export const SESSION_COLUMNS = ["sessions.state", "sessions.epoch", "sessions.updated_at"] as const;

export function toSession({
  state,
  epoch,
  updated_at,
}: Pick<Row<"sessions">, "state" | "epoch" | "updated_at">): Session {
  return { ...JSON.parse(state), epoch, updated_at: updated_at.toISOString() };
}

export function sessionRow({ epoch, updated_at, ...state }: Session): NewRow<"sessions"> {
  const { session_id, project, owner, guests, visibility, status, handoff, moved_to } = state;
  return {
    session_id,
    epoch,
    updated_at,
    project,
    owner,
    guests,
    visibility,
    status,
    kind: state.kind ?? "task",
    sealed: moved_to !== null,
    awaits_user: handoff?.pending ? handoff.to : null,
    state: canonicalJson(state),
  };
}

export function toBranch(row: Row<"branches">): Branch {
  const { state, ancestry, head_position, head_hash, written_at, renewed_at } = row;
  const times = { written_at: written_at.toISOString(), renewed_at: renewed_at.toISOString() };
  return {
    ...JSON.parse(state),
    ...(ancestry && { ancestry: JSON.parse(ancestry) }),
    head_position,
    head_hash,
    ...times,
  };
}

export function branchRow(session_id: string, branch: Branch): NewRow<"branches"> {
  const { head_position, head_hash, written_at, renewed_at, ...state } = branch;
  const { branch_id, name, reason, ancestry } = state;
  return {
    session_id,
    branch_id,
    name,
    reason,
    head_position,
    head_hash,
    written_at,
    renewed_at,
    state: canonicalJson({ ...state, ancestry: ancestry.slice(-1) }),
    ancestry: ancestry.length > 1 ? canonicalJson(ancestry) : null,
  };
}

export function toRun({ state }: Pick<Row<"runs">, "state">): Run {
  // Rows of format version 1 have no place.
  return { cwd: null, work_tree: null, git_branch: null, ...JSON.parse(state) };
}

export function runRow(session_id: string, run: Run): NewRow<"runs"> {
  const end = { end_branch_id: run.end?.branch_id ?? null, end_position: run.end?.position ?? null };
  return { session_id, run_id: run.run_id, branch_id: run.branch_id, ...end, state: canonicalJson(run) };
}
