import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sql } from "kysely";
import type { Engine } from "../engine.ts";
import { POSTGRES_MAJOR } from "./pglite-folder.ts";
import { keepUp, walBytesSinceCheckpoint } from "./pglite-upkeep.ts";
import { openPglite } from "./pglite.ts";

const scratch = fs.mkdtempSync(path.join(tmpdir(), "pglite-"));
const folder = path.join(scratch, "store");
let engine: Engine;

const run = async (statement: string): Promise<any[]> => (await sql.raw(statement).execute(engine.db)).rows;

beforeAll(async () => {
  engine = await openPglite({ folder });
  await run("create table notes (id int primary key, body text)");
});

afterAll(async () => {
  await engine.close();
  fs.rmSync(scratch, { recursive: true });
});

test("the recorded major version is that of the embedded Postgres", async () => {
  const [{ server_version }] = await run("show server_version");
  expect(server_version.split(".")[0]).toBe(POSTGRES_MAJOR);
});

test("bytes come back unchanged, as a Buffer", async () => {
  const bytes = Buffer.alloc(3_000_000, "\0\xff\\x", "latin1");
  const { rows } = await sql<{ bytes: Buffer }>`select ${bytes}::bytea as bytes`.execute(engine.db);
  expect(rows[0]!.bytes.equals(bytes)).toBe(true);
});

test("a failed statement gives its code, and each later one still gets its own answer", async () => {
  const insert = () => sql`insert into notes values (${-1}, 'twice')`.execute(engine.db);
  await insert();
  for (let round = 0; round < 3; round++) {
    const [clash, answer] = await Promise.allSettled([insert(), sql`select ${round}::int as round`.execute(engine.db)]);
    expect(clash).toMatchObject({ reason: { code: "23505" } });
    expect(answer).toMatchObject({ value: { rows: [{ round }] } });
  }
});

test("no statement slips into another caller's transaction", async () => {
  const failing = engine.db.transaction().execute(async (transaction) => {
    await sql`insert into notes values (-2, 'rolled back')`.execute(transaction);
    await sql`select 1 / ${0}::int`.execute(transaction);
  });
  await Promise.allSettled([failing, run("insert into notes values (-3, 'kept')")]);
  expect(await run("select body from notes where id < -1")).toEqual([{ body: "kept" }]);
});

test("a run of statements leaves room for other work", async () => {
  let hadTurn = false;
  await run("select 1");
  setImmediate(() => (hadTurn = true));
  await run("select 1");
  expect(hadTurn).toBe(true);
});

test("a commit syncs the write-ahead log", async () => {
  const { fsyncSync } = fs;
  const synced: number[] = [];
  fs.fsyncSync = (descriptor) => {
    synced.push(fs.fstatSync(descriptor).ino);
    fsyncSync(descriptor);
  };
  try {
    await run("insert into notes values (0, 'durable')");
  } finally {
    fs.fsyncSync = fsyncSync;
  }
  const [{ segment }] = await run("select pg_walfile_name(pg_current_wal_lsn()) as segment");
  expect(synced).toContain(fs.statSync(path.join(folder, "pg_wal", segment)).ino);
});

test("upkeep clears dead rows and shortens the next recovery", async () => {
  await run("insert into notes select n, repeat('x', 1800) from generate_series(1, 12000) n");
  await run("delete from notes where id > 0");
  expect(await walBytesSinceCheckpoint(engine.db)).toBeGreaterThan(20_000_000);

  await keepUp({ ...engine, purge: undefined });

  expect(await walBytesSinceCheckpoint(engine.db)).toBeLessThan(100_000);
  expect(await run("select pg_relation_size('notes')::int as bytes")).toEqual([{ bytes: 8192 }]);
});

test.each([
  ["17\n", /made by Postgres 17/],
  [undefined, /PG_VERSION file is missing/],
])("a folder whose version is %j is refused and left alone", async (version, message) => {
  const other = fs.mkdtempSync(path.join(scratch, "other-"));
  if (version) fs.writeFileSync(path.join(other, "PG_VERSION"), version);
  await expect(openPglite({ folder: other })).rejects.toThrow(message);
  expect(fs.readdirSync(other)).toHaveLength(version ? 1 : 0);
});

test("a database in memory works, and is apart from any other", async () => {
  const inMemory = await openPglite();
  await expect(sql`select * from notes`.execute(inMemory.db)).rejects.toMatchObject({ code: "42P01" });
  await inMemory.close();
});
