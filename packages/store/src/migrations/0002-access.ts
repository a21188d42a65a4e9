import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const access: Migration = statements(
  `create table users (
    user_id text collate "C" primary key,
    name text not null
  )`,
  `create index users_by_name on users (name)`,

  `create table tokens (
    token_id text collate "C" primary key,
    token_hash text collate "C" not null unique,
    user_id text collate "C" not null references users,
    role text not null check (role in ('reader', 'writer', 'admin')),
    projects text[],
    created_at timestamptz(3) not null default clock_timestamp(),
    expires_at timestamptz(3),
    revoked_at timestamptz(3)
  )`,

  `create table settings (
    key text primary key,
    value text not null
  )`,
);
