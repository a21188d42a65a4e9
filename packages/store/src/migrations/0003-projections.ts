import type { Migration } from "kysely";
import { statements } from "./migration.ts";

// Rows that every append or job rewrites get room to be rewritten within their page.
export const projections: Migration = statements(
  `create table sessions (
    session_id text collate "C" primary key,
    epoch integer not null,
    updated_at timestamptz(3) not null,
    project text not null,
    owner text not null,
    guests text[] not null,
    visibility text not null,
    status text not null,
    sealed boolean not null,
    awaits_user text,
    state text not null
  ) with (fillfactor = 70)`,
  `create index sessions_by_activity on sessions (updated_at, session_id)`,
  `create index sessions_by_project on sessions (project, updated_at, session_id)`,
  `create index sessions_awaiting on sessions (awaits_user) where awaits_user is not null`,

  `create table branches (
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    name text not null,
    reason text,
    head_position integer not null,
    head_hash text not null,
    written_at timestamptz(3) not null,
    renewed_at timestamptz(3) not null,
    state text not null,
    primary key (session_id, branch_id),
    unique (session_id, name)
  ) with (fillfactor = 70)`,
  `create index late_branches on branches (session_id) where reason = 'late'`,

  `create table runs (
    session_id text collate "C" not null,
    run_id text collate "C" not null,
    branch_id text collate "C" not null,
    end_branch_id text collate "C",
    end_position integer,
    state text not null,
    primary key (session_id, run_id)
  )`,
  `create index runs_by_id on runs (run_id)`,

  `create table projections (
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    generation integer not null default 0,
    position integer not null default 0,
    indexed_position integer not null default 0,
    compacted_position integer not null default 0,
    checkpoint_version integer not null default 0,
    checkpoint text,
    primary key (session_id, branch_id)
  ) with (fillfactor = 70)`,

  `create table checkpoints (
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    position integer not null,
    checkpoint_version integer not null,
    checkpoint text not null,
    primary key (session_id, branch_id, position)
  )`,

  `create table run_summaries (
    session_id text collate "C" not null,
    run_id text collate "C" not null,
    summary text not null,
    primary key (session_id, run_id)
  )`,
);
