// Where in a database the store is, or would be made, and what else stands there.
import { ContinuityError } from "@agent-continuity/core/errors";
import { sql } from "kysely";
import type { Db } from "../schema.ts";

export interface Site {
  schema: string;
  hasStore: boolean;
  hasMigrationTable: boolean;
  /** Other programs' tables that a new store would stand beside, each as `schema.name`. */
  neighbours: string[];
}

interface Schema {
  name: string;
  tables: string[];
}

const MARKS_OF_A_STORE = ["kysely_migration", "store", "events", "tombstones"];

export async function findSite(db: Db): Promise<Site> {
  const schemas = await schemasOf(db);
  const { rows } = await sql<{ name: string }>`select unnest(current_schemas(false))::text as name`.execute(db);
  const searched = rows.map(({ name }) => schemas.find((each) => each.name === name) ?? { name, tables: [] });
  const chosen = searched.find(holdsStore) ?? searched[0];
  if (!chosen) {
    throw new ContinuityError("invalid_input", "No schema on the database's search_path exists for this user.", {
      hint: "Create it with CREATE SCHEMA name AUTHORIZATION user.",
    });
  }

  // A schema other than the default one was set apart on purpose, so the rest of the database is not our concern.
  const around = chosen.name === "public" ? schemas.filter((each) => !holdsStore(each)) : [chosen];
  return {
    schema: chosen.name,
    hasStore: holdsStore(chosen),
    hasMigrationTable: chosen.tables.includes("kysely_migration"),
    neighbours: around.flatMap(({ name, tables }) =>
      // A process that is starting at this moment makes Kysely's tables before ours.
      tables.filter((table) => !table.startsWith("kysely_migration")).map((table) => `${name}.${table}`),
    ),
  };
}

function holdsStore({ tables }: Schema): boolean {
  return MARKS_OF_A_STORE.every((mark) => tables.includes(mark));
}

/** Those that have tables, not counting the tables of Postgres and of its extensions. */
async function schemasOf(db: Db): Promise<Schema[]> {
  const { rows } = await sql<Schema>`
    select nspname as name, array_agg(relname::text order by relname) as tables
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where relkind in ('r', 'p') and nspname !~ '^(pg_|information_schema$)'
      and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = pg_class.oid and deptype = 'e')
    group by nspname order by nspname`.execute(db);
  return rows;
}
