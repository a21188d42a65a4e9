import { randomBytes } from "node:crypto";
import pg from "pg";

export interface Database {
  url: string;
  pool: pg.Pool;
}

/** A new database on the run's private Postgres, which goes when the run ends. */
export async function newDatabase(): Promise<Database> {
  const url = new URL(process.env.BENCH_DATABASE_URL ?? "");
  const name = `bench_${randomBytes(6).toString("hex")}`;
  const admin = new pg.Client(url.href);
  await admin.connect();
  await admin.query(`create database ${name}`);
  // Or one group would pay for writing out what the last one left.
  await admin.query("checkpoint");
  await admin.end();
  url.pathname = `/${name}`;
  return { url: url.href, pool: new pg.Pool({ connectionString: url.href, max: 16 }) };
}

/** All tables with their indexes, after a plain vacuum such as autovacuum does. */
export async function bytesOnDisk({ pool }: Database): Promise<number> {
  await pool.query("vacuum analyze");
  const { rows } = await pool.query(
    "select sum(pg_total_relation_size(relid))::float8 as bytes from pg_stat_user_tables",
  );
  return rows[0].bytes;
}
