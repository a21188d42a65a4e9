import { ContinuityError } from "@agent-continuity/core/errors";
import { type Migration, Migrator, sql } from "kysely";
import type { Db } from "../schema.ts";
import { log } from "./0001-log.ts";
import { access } from "./0002-access.ts";
import { projections } from "./0003-projections.ts";
import { search } from "./0004-search.ts";
import { searchKinds } from "./0005-search-kinds.ts";
import { notes } from "./0006-notes.ts";
import { history } from "./0007-history.ts";
import { ancestry } from "./0008-ancestry.ts";
import { findSite, type Site } from "./site.ts";

const MIGRATIONS: Record<string, Migration> = {
  "0001-log": log,
  "0002-access": access,
  "0003-projections": projections,
  "0004-search": search,
  "0005-search-kinds": searchKinds,
  "0006-notes": notes,
  "0007-history": history,
  "0008-ancestry": ancestry,
};

export const OWN_SCHEMA_HINT =
  "Give the store a database of its own, or a schema: add ?options=-csearch_path=NAME to the URL.";

export interface MigrateOptions {
  /** The database was not named for us, so other programs' tables in it show that it is theirs. */
  onlyIfUnused?: boolean;
}

/** Brings the schema up to date. Any number of processes may do so at once. */
export async function migrate(db: Db, { onlyIfUnused = false }: MigrateOptions = {}): Promise<void> {
  const site = await findSite(db);
  if (onlyIfUnused && !site.hasStore) assertUnused(site);
  const applied = await appliedMigrations(db, site);
  const unknown = applied.find((name) => !(name in MIGRATIONS));
  if (unknown && !site.hasStore) {
    const message = `The schema ${site.schema} holds another program's Kysely migrations, such as ${unknown}.`;
    throw new ContinuityError("invalid_input", message, { hint: OWN_SCHEMA_HINT });
  }
  if (unknown) {
    throw new ContinuityError("conflict", `The database has migration ${unknown}, from a newer agent-continuity.`, {
      hint: "Upgrade this copy. Migrations only go forward.",
    });
  }
  if (applied.length === Object.keys(MIGRATIONS).length) return;

  await assertUnicode(db);
  const provider = { getMigrations: async () => MIGRATIONS };
  const { error } = await new Migrator({ db, provider, migrationTableSchema: site.schema }).migrateToLatest();
  if (error) throw error instanceof Error ? error : new Error("A migration failed.", { cause: error });
}

function assertUnused({ neighbours }: Site): void {
  if (neighbours.length === 0) return;
  const message = `The database in DATABASE_URL has tables of another program, such as ${neighbours[0]}, so no store was made in it.`;
  throw new ContinuityError("invalid_input", message, {
    hint: "Name the store's database in AGENT_CONTINUITY_DATABASE_URL. For the embedded store, give --local.",
  });
}

async function appliedMigrations(db: Db, { schema, hasMigrationTable }: Site): Promise<string[]> {
  if (!hasMigrationTable) return [];
  const { rows } = await sql<{ name: string }>`select name from ${sql.id(schema, "kysely_migration")}`.execute(db);
  return rows.map((row) => row.name);
}

async function assertUnicode(db: Db): Promise<void> {
  const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(db);
  const encoding = rows[0]?.server_encoding;
  if (encoding !== "UTF8") {
    throw new ContinuityError("invalid_input", `The database's encoding is ${encoding}, and transcripts need UTF8.`, {
      hint: "Make one with: createdb --encoding=UTF8 --template=template0 NAME",
    });
  }
}
