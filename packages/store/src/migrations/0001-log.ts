import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const log: Migration = statements(
  `create table store (
    store_id text not null,
    singleton boolean primary key default true check (singleton)
  )`,

  `create table events (
    position integer not null check (position > 0),
    epoch integer not null,
    occurred_at timestamptz(3) not null,
    recorded_at timestamptz(3) not null,
    version smallint not null,
    erased boolean not null default false,
    session_id text collate "C" not null,
    branch_id text collate "C" not null,
    event_id text collate "C" not null,
    type text collate "C" not null,
    run_id text collate "C",
    store_id text collate "C" not null,
    author_id text collate "C" not null,
    body_digest text not null,
    hash text not null,
    salt text not null,
    body text not null,
    primary key (session_id, branch_id, position),
    constraint events_id_once unique (session_id, event_id)
  )`,
  // Both are partial, so that a message or a tool event pays for neither.
  `create index events_by_type on events (session_id, type, branch_id, position)
    where type not in ('message.user', 'message.assistant', 'tool.called', 'tool.returned')`,
  `create index attachments_by_id on events (event_id) where type in ('artifact.added', 'snapshot.saved')`,

  `create table blobs (
    session_id text collate "C" not null,
    sha256 text collate "C" not null,
    content bytea not null,
    primary key (session_id, sha256)
  )`,

  `create table tombstones (
    session_id text collate "C" primary key,
    epoch integer not null,
    project text not null,
    owner text not null,
    reason text not null check (reason in ('deleted', 'pruned')),
    removed_by text not null,
    removed_at timestamptz(3) not null default clock_timestamp()
  )`,

  `create function erasure_records(session text, fragment text) returns boolean language sql stable
    return exists (
      select from events where session_id = session and type = 'erasure.applied' and strpos(body, fragment) > 0
    )`,

  // A row may change only when the record of that change is already there: a tombstone, or an erasure's event.
  `create function keep_append_only() returns trigger language plpgsql as $$
  begin
    if tg_op = 'DELETE' then
      if exists (select from tombstones where session_id = old.session_id) then return old; end if;
      if tg_table_name = 'blobs' then
        if erasure_records(old.session_id, '"' || old.sha256 || '"') then return old; end if;
      end if;
    elsif tg_op = 'UPDATE' and tg_table_name = 'events' then
      if new.erased
        and to_jsonb(new) - '{erased,salt,body}'::text[] = to_jsonb(old) - '{erased,salt,body}'::text[]
        and erasure_records(old.session_id, format('{"body_digest":"%s","event_id":"%s"}',
          encode(sha256(convert_to(new.salt || new.body, 'UTF8')), 'hex'), old.event_id))
      then return new; end if;
    end if;
    raise exception '% is append-only: % is refused', tg_table_name, tg_op using errcode = 'restrict_violation';
  end $$`,
  `create trigger append_only before update or delete on events for each row execute function keep_append_only()`,
  `create trigger never_truncated before truncate on events execute function keep_append_only()`,
  `create trigger append_only before update or delete on blobs for each row execute function keep_append_only()`,
  `create trigger never_truncated before truncate on blobs execute function keep_append_only()`,
);
