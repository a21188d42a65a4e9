// The tables, as Kysely sees them. migrations/ makes them, and docs/stored-format.md describes them.
import type { BranchReason, Role, SessionStatus, Visibility } from "@agent-continuity/core/events/fields";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import type { ColumnType, Generated, Kysely } from "kysely";
import type { HistoryTables } from "./history/tables.ts";
import type { SearchTables } from "./search/tables.ts";

type Time = ColumnType<Date, string, string>;
type TimeOrNow = ColumnType<Date, string | undefined, string>;
type TimeOrNull = ColumnType<Date | null, string | null | undefined, string | null>;

/** A value as canonical JSON, which can hold any string. */
type Json = string;

interface LogTables {
  events: Omit<StoredEvent, "occurred_at" | "recorded_at"> & { occurred_at: Time; recorded_at: Time };
  blobs: { session_id: string; sha256: string; content: Uint8Array };
  tombstones: {
    session_id: string;
    epoch: number;
    project: string;
    owner: string;
    reason: "deleted" | "pruned";
    removed_by: string;
    removed_at: TimeOrNow;
  };
}

interface AccessTables {
  store: { store_id: string };
  /** A name may have several ids, since a restore brings those of another store. */
  users: { user_id: string; name: string };
  tokens: {
    token_id: string;
    token_hash: string;
    user_id: string;
    role: Role;
    projects: string[] | null;
    created_at: TimeOrNow;
    expires_at: TimeOrNull;
    revoked_at: TimeOrNull;
  };
  settings: { key: string; value: Json };
}

/** Written in the same commit as the events that they follow from. */
interface LedgerTables {
  sessions: {
    session_id: string;
    epoch: number;
    updated_at: Time;
    project: string;
    owner: string;
    guests: string[];
    visibility: Visibility;
    status: SessionStatus;
    sealed: boolean;
    kind: "task" | "note";
    awaits_user: string | null;
    state: Json;
  };
  branches: {
    session_id: string;
    branch_id: string;
    name: string;
    reason: BranchReason | null;
    head_position: number;
    head_hash: string;
    written_at: Time;
    renewed_at: Time;
    /** Of the branch's ancestry, this has only the last segment. */
    state: Json;
    /** All of it, where that is more. */
    ancestry: Json | null;
  };
  runs: {
    session_id: string;
    run_id: string;
    branch_id: string;
    end_branch_id: string | null;
    end_position: number | null;
    state: Json;
  };
}

/** Written afterwards, by jobs. */
interface ProjectionTables {
  projections: {
    session_id: string;
    branch_id: string;
    /** Rises when the projections are thrown away, so that a job that read before then cannot commit. */
    generation: Generated<number>;
    position: Generated<number>;
    indexed_position: Generated<number>;
    index_behind: Generated<boolean>;
    compacted_position: Generated<number>;
    checkpoint_version: Generated<number>;
    checkpoint: Json | null;
  };
  checkpoints: {
    session_id: string;
    branch_id: string;
    position: number;
    checkpoint_version: number;
    checkpoint: Json;
  };
  run_summaries: { session_id: string; run_id: string; summary: Json };
}

export interface Database
  extends LogTables, AccessTables, LedgerTables, ProjectionTables, SearchTables, HistoryTables {}

/** The database, or a transaction on it. */
export type Db = Kysely<Database>;
