// Counts the rows that Postgres reads, which must not grow with the history or the number of sessions.
import { createTestDatabase, describeWithPostgres } from "@agent-continuity/tests/services";
import { sql } from "kysely";
import { openPostgres } from "./engines/postgres.ts";
import { randomHex } from "./random.ts";
import { openStore } from "./open-store.ts";
import { message, startTask, TestStore } from "./testing/test-store.ts";

const MESSAGES = 6000;
const OTHER_SESSIONS = 5000;
const MAX_ROWS = 2500;

describeWithPostgres("in a long history among many sessions", () => {
  const t = new TestStore();
  let database: Awaited<ReturnType<typeof createTestDatabase>>;
  let session_id: string;
  let task: Awaited<ReturnType<typeof startTask>>;

  beforeAll(async () => {
    database = await createTestDatabase();
    // Statistics are flushed for one connection at a time.
    t.store = await openStore(openPostgres(database.url, { maxConnections: 1 }));
    t.alice = await t.user("alice");
    task = await startTask(t.alice);
    session_id = task.session_id;
    for (let first = 0; first < MESSAGES; first += 1000) {
      await task.say(...Array.from({ length: 1000 }, (_, turn) => `routine step s${first + turn}`));
    }
    await t.runJobs();
    for (const table of ["sessions", "branches", "runs", "projections"]) await addCopies(table);
    await sql`analyze`.execute(t.store.db);
  });

  afterAll(async () => {
    await t.store.close();
    await database.drop();
  });

  function addCopies(table: string) {
    return sql`
      insert into ${sql.table(table)}
      select copy.* from ${sql.table(table)} as original, generate_series(1, ${OTHER_SESSIONS}) as number,
        jsonb_populate_record(original, jsonb_build_object('session_id', number, 'updated_at', '2020-01-01')) as copy
    `.execute(t.store.db);
  }

  async function rowsReadSoFar(): Promise<number> {
    await sql`select pg_stat_force_next_flush()`.execute(t.store.db);
    const { rows } = await sql<{ count: number }>`
      select sum(seq_tup_read + idx_tup_fetch)::integer as count
      from pg_stat_user_tables
    `.execute(t.store.db);
    return rows[0]!.count;
  }

  test.each([
    ["expand, for a rare word", () => t.alice.expand({ session_id, query: "s2345" })],
    ["expand, for common words", () => t.alice.expand({ session_id, query: "routine step" })],
    ["expand, with no query", () => t.alice.expand({ session_id })],
    ["search, for a rare word", () => t.alice.search({ query: "s2345" })],
    ["search, for a common word", () => t.alice.search({ query: "routine" })],
  ])("%s, reads a bounded number of rows", async (_, request) => {
    const before = await rowsReadSoFar();
    expect(JSON.stringify(await request())).toContain("routine step");
    const rowsRead = (await rowsReadSoFar()) - before;

    expect(rowsRead).toBeGreaterThan(0);
    expect(rowsRead).toBeLessThan(MAX_ROWS);
  });

  test.each([
    ["an append", 30, () => task.say("one more")],
    ["a retried append", 30, () => task.append({ ...message("again"), event_id: `evt_${"1".repeat(32)}` })],
    ["resume", 60, () => t.alice.resume({ session_id, branch: "main" })],
    ["a fork", 30, () => t.alice.createBranch({ session_id, name: randomHex(), position: 3210, switch: false })],
    ["a page of the log", 250, () => t.alice.readLog({ session_id, after: 3000, limit: 100 })],
    ["list", 200, () => t.alice.listSessions({})],
  ])("%s reads under %d rows", async (_, maxRows, request) => {
    // Postgres settles on one plan for a prepared statement at its sixth use.
    for (let use = 0; use < 6; use++) await request();
    const before = await rowsReadSoFar();
    await request();
    const rowsRead = (await rowsReadSoFar()) - before;

    expect(rowsRead).toBeGreaterThan(0);
    expect(rowsRead).toBeLessThan(maxRows);
  });
});
