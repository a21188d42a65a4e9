import type { Migration } from "kysely";
import { statements } from "./migration.ts";

// Passages now hold their event's kind, so the worker indexes everything again.
export const searchKinds: Migration = statements(
  `update projections set generation = generation + 1, indexed_position = 0, index_behind = true`,
  `truncate passages`,
);
