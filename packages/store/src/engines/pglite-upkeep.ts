// PGlite has no background processes, so the work of the checkpointer and of autovacuum is done here.
import { sql } from "kysely";
import type { Engine } from "../engine.ts";
import type { Db } from "../schema.ts";

const CHECKPOINT_AFTER_WAL_BYTES = 16 * 1024 * 1024;

/**
 * Vacuums the tables that have changed much, makes a checkpoint once a recovery would take noticeable time, and does
 * any purge that is due: after a kill, after retention's own pruning, or in a large store.
 */
export async function keepUp({ db, purge }: Engine): Promise<void> {
  for (const { name, hasDeadRows } of await staleTables(db)) {
    // A vacuum reads the table's indexes whole and holds up every request, so a table that has only grown gets none.
    await sql`${sql.raw(hasDeadRows ? "vacuum (analyze)" : "analyze")} ${sql.id(name)}`.execute(db);
  }
  if ((await walBytesSinceCheckpoint(db)) > CHECKPOINT_AFTER_WAL_BYTES) await sql`checkpoint`.execute(db);
  await purge?.();
}

interface StaleTable {
  name: string;
  hasDeadRows: boolean;
}

async function staleTables(db: Db): Promise<StaleTable[]> {
  await sql`select pg_stat_force_next_flush()`.execute(db);
  const { rows } = await sql<StaleTable>`
    select class.relname as name, stats.n_dead_tup > 200 + 0.2 * class.reltuples as "hasDeadRows"
    from pg_stat_user_tables stats
    join pg_class class on class.oid = stats.relid
    where greatest(stats.n_dead_tup, stats.n_mod_since_analyze) > 200 + 0.2 * class.reltuples
  `.execute(db);
  return rows;
}

export async function walBytesSinceCheckpoint(db: Db): Promise<number> {
  const { rows } = await sql<{ bytes: number }>`
    select (pg_current_wal_insert_lsn() - redo_lsn)::float8 as bytes from pg_control_checkpoint()
  `.execute(db);
  return rows[0]?.bytes ?? 0;
}
