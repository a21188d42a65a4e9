import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const history: Migration = statements(
  `create table activity (
    minute timestamptz(3) not null,
    last_at timestamptz(3) not null,
    requests integer not null,
    replies integer not null,
    changes integer not null,
    limits_hit integer not null,
    input_tokens numeric not null,
    output_tokens numeric not null,
    cache_read_tokens numeric not null,
    cache_write_tokens numeric not null,
    cost_nanos numeric not null,
    session_id text collate "C" not null,
    run_id text collate "C" not null,
    author text collate "C" not null,
    model text collate "C" not null,
    primary key (session_id, minute, run_id, author, model)
  )`,

  `create table edit_keys (
    position integer not null,
    key integer not null,
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    project text collate "C" not null,
    primary key (session_id, branch_id, position, key)
  )`,
  `create index edits_by_key on edit_keys (key, project)`,

  // Both are filled as events are indexed, so the worker indexes everything again.
  `update projections set generation = generation + 1, indexed_position = 0, index_behind = true`,
  `truncate passages`,
);
