import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const search: Migration = statements(
  `create table passages (
    position integer not null,
    start integer not null,
    length integer not null,
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    terms integer[] not null,
    primary key (session_id, branch_id, position, start)
  ) with (toast_tuple_target = 8160)`,
  // Hashes do not compress, and no plan depends on their statistics.
  `alter table passages alter terms set storage external, alter terms set statistics 0`,
  // Every look-up reads the pending list whole, and a shorter one makes writes dearer. The unit is kB.
  `create index passages_by_term on passages using gin (terms) with (gin_pending_list_limit = 1024)`,
  // Lets a search find a backlog without reading every branch. Appends do not set it, so they pay nothing for it.
  `alter table projections add index_behind boolean not null default true`,
  `create index projections_behind on projections (session_id) where index_behind`,

  `create table cursors (
    cursor_id text collate "C" primary key,
    session_id text collate "C" not null,
    expires_at timestamptz(3) not null,
    state text not null
  )`,
  `create index cursors_by_session on cursors (session_id)`,
  `create index cursors_by_expiry on cursors (expires_at)`,
);
