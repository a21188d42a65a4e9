import { ContinuityError } from "@agent-continuity/core/errors";
import { type Migration, Migrator, sql } from "kysely";
import type { Db } from "../schema.ts";
import { log } from "./0001-log.ts";
import { access } from "./0002-access.ts";
import { projections } from "./0003-projections.ts";
import { search } from "./0004-search.ts";

const MIGRATIONS: Record<string, Migration> = {
  "0001-log": log,
  "0002-access": access,
  "0003-projections": projections,
  "0004-search": search,
};

/** Brings the schema up to date. Any number of processes may do so at once. */
export async function migrate(db: Db): Promise<void> {
  const applied = await appliedMigrations(db);
  const unknown = applied.find((name) => !(name in MIGRATIONS));
  if (unknown) {
    throw new ContinuityError("conflict", `The database has migration ${unknown}, from a newer agent-continuity.`, {
      hint: "Upgrade this copy. Migrations only go forward.",
    });
  }
  if (applied.length === Object.keys(MIGRATIONS).length) return;

  await assertUnicode(db);
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateToLatest();
  if (error) throw error instanceof Error ? error : new Error("A migration failed.", { cause: error });
}

async function appliedMigrations(db: Db): Promise<string[]> {
  const table = await sql<{ found: boolean }>`select to_regclass('kysely_migration') is not null as found`.execute(db);
  if (!table.rows[0]?.found) return [];
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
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
