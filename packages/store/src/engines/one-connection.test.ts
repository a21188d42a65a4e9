import { sql } from "kysely";
import type { Engine } from "../engine.ts";
import type { Db } from "../schema.ts";
import { openPglite } from "./pglite.ts";

let engine: Engine;

const run = async (db: Db, statement: string): Promise<any[]> => (await sql.raw(statement).execute(db)).rows;
const read = (statement: string) => engine.scheduling.readFirst((db) => run(db, statement));
const ids = async () => (await read("select id from notes order by id")).map(({ id }) => id);

beforeAll(async () => {
  engine = await openPglite();
  await run(engine.db, "create table notes (id int primary key)");
});
beforeEach(() => run(engine.db, "delete from notes"));
afterAll(() => engine.close());

test("a read goes before the statements that are waiting", async () => {
  const writes = [1, 2, 3].map((id) => run(engine.db, `insert into notes values (${id})`));
  expect((await ids()).length).toBeLessThanOrEqual(1);
  await Promise.all(writes);
});

test("a read that never ends does not stop other work", async () => {
  await engine.scheduling.readFirst(() => run(engine.db, "insert into notes values (1)"));
  expect(await ids()).toEqual([1]);
});

test("reads go on during a bulk transaction, but a write waits, and is not lost with it", async () => {
  let write: Promise<unknown> | undefined;
  const failing = engine.scheduling.bulkTransaction(async (db) => {
    await run(db, "insert into notes values (1)");
    write = run(engine.db, "insert into notes values (2)");
    expect(await ids()).toEqual([1]);
    throw new Error("damaged");
  });
  await expect(failing).rejects.toThrow("damaged");
  await write;
  expect(await ids()).toEqual([2]);
});

test("a read can neither abort a bulk transaction, nor end it, nor make it less durable", async () => {
  await engine.scheduling.bulkTransaction(async (db) => {
    await run(db, "insert into notes values (1)");
    await expect(read("select 1 / 0")).rejects.toMatchObject({ code: "22012" });
    await expect(engine.scheduling.readFirst((own) => own.transaction().execute(ids))).rejects.toThrow("transaction");
    await read("select set_config('synchronous_commit', 'off', true)");
    expect(await run(db, "show synchronous_commit")).toEqual([{ synchronous_commit: "on" }]);
  });
  expect(await ids()).toEqual([1]);
});

test("once reads are shut out, they see only how the bulk transaction ends", async () => {
  let seen: Promise<number[]> | undefined;
  await engine.scheduling.bulkTransaction(async (db, shutOutReads) => {
    shutOutReads();
    seen = ids();
    for (const id of [1, 2, 3]) await run(db, `insert into notes values (${id})`);
  });
  expect(await seen).toEqual([1, 2, 3]);
});
