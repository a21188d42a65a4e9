import { newId } from "@agent-continuity/client/new-id";
import { spoolRecord } from "@agent-continuity/client/spool/pending";
import { localTarget } from "@agent-continuity/client/target";
import { namedDatabase } from "@agent-continuity/home/named-database";
import { useProduct } from "../support/product.ts";
import { createTestDatabase, describeWithPostgres, query, type TestDatabase } from "../support/services.ts";
import { Team } from "../support/team.ts";

describeWithPostgres("a database that the environment names", () => {
  const product = useProduct("embedded");
  const team = new Team(product);
  const urls = new Set<string>();
  let database: TestDatabase;

  const byOurName = (url = database.url) => (urls.add(url), { env: { AGENT_CONTINUITY_DATABASE_URL: url } });
  const byBareName = (url = database.url) => (urls.add(url), { env: { DATABASE_URL: url } });
  const inSchema = (schema: string) => `${database.url}?options=-csearch_path=${schema}`;
  const tables = async () =>
    (await query(database.url, "select tablename from pg_tables where schemaname = 'public'")).map(
      (row) => row.tablename,
    );

  beforeEach(async () => void (database = await createTestDatabase()));
  afterEach(async () => {
    await team.stopAll();
    for (const url of urls) await product.run(["daemon", "stop"], byOurName(url));
    urls.clear();
    await database.drop();
  });

  test("an application's DATABASE_URL is left alone by every command", async () => {
    await query(database.url, "create table orders (id int)");
    await product.json(["create", "--title", "mine"], byBareName());
    expect((await product.json(["list", "--local"])).sessions).toMatchObject([{ title: "mine" }]);
    expect((await product.run(["backup", "--output", "b.gz"], byBareName())).stderr).toContain("the embedded store");

    for (const args of [
      ["serve", "--port", "0"],
      ["admin", "token-list"],
      ["restore", "b.gz"],
    ]) {
      expect(await product.failure(args, byBareName())).toMatchObject({
        exit: 2,
        message: expect.stringContaining("public.orders"),
        hint: expect.stringContaining("AGENT_CONTINUITY_DATABASE_URL"),
      });
    }
    expect(await tables()).toEqual(["orders"]);

    await query(database.url, "create schema shop; alter table orders set schema shop");
    expect((await product.failure(["admin", "token-list"], byBareName())).message).toContain("shop.orders");
  });

  test("a store opens under either name, whichever made it and whatever stands beside it", async () => {
    await product.json(["admin", "token-create", "--user", "ana", "--role", "admin"], byBareName());
    await product.json(["daemon", "stop"], byOurName());
    await query(database.url, "create table orders (id int)");

    await team.serve(byBareName().env);
    const both = { env: { ...byOurName().env, DATABASE_URL: "mysql://elsewhere" } };
    expect((await product.json(["admin", "token-list"], both)).tokens).toMatchObject([{ user: "ana" }]);
  });

  test("each schema has its own store, beside another program's Kysely tables", async () => {
    await query(
      database.url,
      `create schema one; create schema two;
       create table kysely_migration (name text, timestamp text); create table kysely_migration_lock (id text);
       insert into kysely_migration values ('2020-orders', '')`,
    );
    await product.json(["create", "--title", "first"], byOurName(inSchema("one")));
    await team.serve(byBareName(inSchema("two,public")).env);

    expect(await query(database.url, "select from two.sessions")).toHaveLength(0);
    expect((await product.failure(["list"], byOurName())).message).toContain("another program's Kysely migrations");
    expect((await product.failure(["list"], byOurName(inSchema("absent")))).hint).toContain("CREATE SCHEMA");
  });

  test("a spooled record goes to its own schema, and one from the first release still arrives", async () => {
    const [one, two] = [byOurName(inSchema("one")), byOurName(inSchema("two"))];
    const { address } = localTarget(namedDatabase(one.env));
    const spool = (title: string, destination: object) =>
      spoolRecord(product.home, {
        operation: "createSession",
        input: { session_id: newId("sess"), title },
        destination: { address, ...destination },
      });
    spool("released", {});
    spool("for one", { parameters: "-csearch_path=one" });
    expect((await product.run(["doctor"], byBareName())).stdout).toContain("Set AGENT_CONTINUITY_DATABASE_URL");

    await query(database.url, "create schema one; create schema two");
    expect((await product.json(["list", "--all"], two)).sessions).toMatchObject([{ title: "released" }]);
    expect((await product.json(["list", "--all"], one)).sessions).toMatchObject([{ title: "for one" }]);
  });

  test("a user who may not create tables is told so", async () => {
    const url = new URL(database.url);
    url.username = url.password = `${url.pathname.slice(1)}_guest`;
    await query(database.url, `create user ${url.username} password '${url.password}'`);
    const failure = await product.failure(["serve", "--port", "0"], byOurName(url.href));
    await query(database.url, `drop user ${url.username}`);

    expect(failure).toMatchObject({ exit: 2, hint: expect.stringContaining("GRANT CREATE") });
  });
});
