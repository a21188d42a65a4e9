import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { installedPath } from "@agent-continuity/home/installation";
import { Migrator, sql } from "kysely";
import { openPglite } from "../engines/pglite.ts";
import { openStore } from "../open-store.ts";
import type { Db } from "../schema.ts";
import { TestStore } from "../testing/test-store.ts";
import { log } from "./0001-log.ts";
import { access } from "./0002-access.ts";
import { projections } from "./0003-projections.ts";
import { search } from "./0004-search.ts";

// Never make this fixture again: it is every row that version 0.1 stored of one conversation, wholly indexed.
const TABLES = "tests/fixtures/database-v1/tables.json.gz";

async function fillAsReleased(db: Db) {
  const migrations = { "0001-log": log, "0002-access": access, "0003-projections": projections, "0004-search": search };
  await new Migrator({ db, provider: { getMigrations: async () => migrations } }).migrateToLatest();
  for (const [name, rows] of Object.entries(JSON.parse(gunzipSync(readFileSync(installedPath(TABLES))).toString()))) {
    const table = sql.table(name);
    const stored = sql`json_populate_recordset(null::${table}, ${JSON.stringify(rows)}::text::json)`;
    await sql`insert into ${table} select * from ${stored}`.execute(db);
  }
}

test("a database of version 0.1 gets search kinds, blame and activity, with no rebuild", async () => {
  const engine = await openPglite();
  await fillAsReleased(engine.db);
  const t = new TestStore();
  t.store = await openStore(engine);
  try {
    const bob = await t.user("bob");
    await t.runJobs();
    expect((await bob.search({ query: "reduce", kind: "decision" })).hits).toMatchObject([{ position: 6 }]);
    expect((await bob.search({ query: "reduce", kind: "edit" })).hits).toMatchObject([{ position: 4 }]);
    expect((await bob.findEdits({ project: "shop", paths: ["cart.js"] })).edits).toMatchObject([
      { before: "  return 0;", source: { agent: "claude", request: "Fix the cart total." } },
    ]);
    expect((await bob.activity({ since: "2020-01-01T00:00:00Z" })).sessions).toMatchObject([
      { title: "Fix the cart total.", requests: 1, state: "open" },
    ]);
  } finally {
    await t.close();
  }
}, 60_000);
