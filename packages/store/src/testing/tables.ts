// Looking at the database, and tampering with it, behind the store's back.
import { sql } from "kysely";
import type { Db } from "../schema.ts";

/** Every row of every table as text, with binary columns decoded, by table. */
export async function dumpTables(db: Db): Promise<Record<string, string[]>> {
  const tables = await sql<{
    name: string;
  }>`select tablename as name from pg_tables where schemaname = 'public'`.execute(db);
  const dump: Record<string, string[]> = {};
  for (const { name } of tables.rows) {
    const { rows } = await sql<object>`select * from ${sql.table(name)}`.execute(db);
    const readable = (value: unknown) => (value instanceof Uint8Array ? Buffer.from(value).toString() : value);
    dump[name] = rows
      .map((row) => JSON.stringify(Object.entries(row).map(([key, value]) => [key, readable(value)])))
      .sort();
  }
  return dump;
}

export async function tablesHolding(db: Db, text: string): Promise<string[]> {
  const holds = (row: string) => row.toLowerCase().includes(text.toLowerCase());
  return Object.entries(await dumpTables(db)).flatMap(([table, rows]) => (rows.some(holds) ? [table] : []));
}

/** Runs statements as someone who owns the database, and so can switch its triggers off. */
export function tamper(db: Db, ...statements: string[]): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    await sql`set local session_replication_role = replica`.execute(transaction);
    for (const statement of statements) await sql.raw(statement).execute(transaction);
  });
}
