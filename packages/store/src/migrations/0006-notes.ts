import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const notes: Migration = statements(
  `alter table sessions add column kind text not null default 'task'`,
  `create index notes_by_project on sessions (project) where kind = 'note'`,
);
