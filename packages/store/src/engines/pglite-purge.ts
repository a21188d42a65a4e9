// Postgres leaves what it deletes in dead rows, free space, index pages, statistics and the write-ahead log. After an
// erasure or a removal, the embedded store therefore writes what is live to new files, and drops the old ones.
import { readdirSync, readFileSync, rmSync, statfsSync } from "node:fs";
import path from "node:path";
import { syncPath, writeDurably } from "@agent-continuity/home/durable-write";
import { unlessMissing } from "@agent-continuity/home/missing-file";
import { sql } from "kysely";
import type { Db } from "../schema.ts";

/** Says which removals the last finished purge had seen, so one that was cut short is done again. */
const RECEIPT = "purged";
const NO_REMOVALS = "0 0";
const MIB = 1024 * 1024;
/** For new segments of the write-ahead log, and for the sorting of an index. */
const SPARE_BYTES = 64 * MIB;

/** Purges the folder if anything was erased or removed since it last was. False if that is due and over `maxBytes`. */
export function purgeIfDue(pool: Db, folder: string, maxBytes = Infinity): Promise<boolean> {
  // With the only connection held, nothing is written between the steps.
  return pool.connection().execute(async (db) => {
    const receipt = path.join(folder, RECEIPT);
    const removals = await removalsSoFar(db);
    if (removals === (unlessMissing(() => readFileSync(receipt, "utf8")) ?? NO_REMOVALS)) return true;
    const tables = await tablesBySize(db);
    if (tables.reduce((sum, { bytes }) => sum + bytes, 0) > maxBytes) return false;

    await removeStrayFiles(db, folder);
    assertRoom(folder, (tables.at(-1)?.bytes ?? 0) + SPARE_BYTES);
    for (const { name } of tables) await sql`vacuum full ${sql.id(name)}`.execute(db);
    await renewStatistics(db, tables);
    await renewWriteAheadLog(db, folder);
    writeDurably(receipt, removals);
    return true;
  });
}

/** Changes in the very commit that erases or removes something, so no kill can come between the two. */
async function removalsSoFar(db: Db): Promise<string> {
  const { rows } = await sql<{ removals: string }>`
    select count(*) || ' ' || coalesce(sum(extract(epoch from at)), 0) as removals from (
      select removed_at as at from tombstones
      union all
      select recorded_at from events where type = 'erasure.applied'
    ) as removal
  `.execute(db);
  return rows[0]?.removals ?? NO_REMOVALS;
}

async function tablesBySize(db: Db): Promise<{ name: string; bytes: number }[]> {
  const { rows } = await sql<{ name: string; bytes: number }>`
    select relname as name, pg_total_relation_size(relid)::float8 as bytes from pg_stat_user_tables order by bytes
  `.execute(db);
  return rows;
}

/** To run out of room while writing the log would stop the database. */
function assertRoom(folder: string, neededBytes: number): void {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < neededBytes) throw new Error(`it needs ${Math.ceil(neededBytes / MIB)} MiB free in ${folder}`);
}

/** A kill leaves behind the files of a table that was being copied, and those of a sort. Postgres never collects them. */
async function removeStrayFiles(db: Db, folder: string): Promise<void> {
  // Until a checkpoint, a recovery could still want the file of a table that was dropped.
  await sql`checkpoint`.execute(db);
  const { rows } = await sql<{ file: string }>`
    select file from pg_class, pg_relation_filepath(oid) as file where file like 'base/%'
  `.execute(db);
  const inUse = new Set(rows.map(({ file }) => file));
  for (const tables of new Set(rows.map(({ file }) => path.dirname(file)))) {
    for (const name of readdirSync(path.join(folder, tables))) {
      const relation = /^\d+(?=$|[._])/.exec(name)?.[0];
      if (relation && !inUse.has(`${tables}/${relation}`)) rmSync(path.join(folder, tables, name));
    }
    syncPath(path.join(folder, tables));
  }
  rmSync(path.join(folder, "base", "pgsql_tmp"), { recursive: true, force: true });
}

/** Statistics quote sample values. `analyze` alone would keep those of a table that is now empty. */
async function renewStatistics(db: Db, tables: { name: string }[]): Promise<void> {
  await sql`delete from pg_statistic where starelid in (
    select relid from pg_stat_user_tables union all select indexrelid from pg_stat_user_indexes
  )`.execute(db);
  for (const { name } of tables) await sql`analyze ${sql.id(name)}`.execute(db);
  await sql`vacuum full pg_statistic`.execute(db);
}

/** Moves on to a blank segment. With `wal_recycle` off, the checkpoint then deletes all before it. */
async function renewWriteAheadLog(db: Db, folder: string): Promise<void> {
  const log = path.join(folder, "pg_wal");
  const { rows } = await sql<{ current: string }>`
    select pg_walfile_name(pg_current_wal_insert_lsn()) as current
  `.execute(db);
  // Segments that were recycled for later use still have their old content.
  for (const name of readdirSync(log)) {
    if (/^[\dA-F]{24}$/.test(name) && rows.every(({ current }) => name > current)) rmSync(path.join(log, name));
  }
  await sql`select pg_switch_wal()`.execute(db);
  await sql`checkpoint`.execute(db);
  syncPath(log);
}
