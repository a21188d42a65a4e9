import type { Migration } from "kysely";
import { statements } from "./migration.ts";

export const search: Migration = statements();
