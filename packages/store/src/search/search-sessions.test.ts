import { sql } from "kysely";
import { randomId } from "../random.ts";
import { describeStore, startTask, type User } from "../testing/test-store.ts";
import { indexBranch } from "./index-branch.ts";

async function textsFound(user: User, query: string, project?: string) {
  return (await user.search({ query, project })).hits.map((hit) => hit.text).toSorted();
}

describeStore((t, kind) => {
  async function beforeAndAfterIndexing(check: () => Promise<void>) {
    await check();
    await t.runJobs();
    await check();
  }

  const passagesOf = (sessionId: string) =>
    t.store.db
      .selectFrom("passages")
      .select("position")
      .where("session_id", "=", sessionId)
      .orderBy("position")
      .execute();

  test("a caller finds only what they may read", async () => {
    await (await startTask(t.alice, {}, { project: "shop" })).say("otter shared");
    await (await startTask(t.alice, {}, { project: "shop", visibility: "private" })).say("otter private");
    await (await startTask(t.alice, {}, { project: "bank" })).say("otter elsewhere");
    const bob = await t.user("bob", { projects: ["shop"] });

    await beforeAndAfterIndexing(async () => {
      expect(await textsFound(t.alice, "otters")).toEqual(["otter elsewhere", "otter private", "otter shared"]);
      expect(await textsFound(t.alice, "otter", "bank")).toEqual(["otter elsewhere"]);
      expect(await textsFound(bob, "otter")).toEqual(["otter shared"]);
      expect(await textsFound(bob, "otter", "bank")).toEqual([]);
    });
  });

  test("an inherited event is one hit, on the branch that wrote it", async () => {
    const { session_id, branch_id, say } = await startTask(t.alice, {}, { title: "Zoo", project: "zoo" });
    await say("feed the narwhal");
    await t.alice.createBranch({ session_id, name: "trial" });

    await beforeAndAfterIndexing(async () => {
      expect(await t.alice.search({ query: "narwhal" })).toMatchObject({
        hits: [{ session_id, branch_id, title: "Zoo", project: "zoo", position: 3, type: "message.user" }],
        unindexed_events: 0,
      });
    });
  });

  test("a long output is quoted around its match", async () => {
    const padding = "compiling\n".repeat(5000);
    const { append } = await startTask(t.alice);
    await append({ event_id: randomId("evt"), type: "tool.returned", output: `${padding}E_QUOKKA raised\n${padding}` });

    expect(await textsFound(t.alice, "E_QUOKKA")).toEqual([
      expect.stringMatching(/^…(compiling\n){1,16}E_QUOKKA raised\n(compiling\n){1,16}…$/),
    ]);
  });

  test("a file's name finds that file, and no other with a word of it", async () => {
    const paths = ["src/a.js", "lib/index.js", "src/index.ts", "a.test.js", "b.test.js"];
    await (await startTask(t.alice, {}, { project: "names" })).say(...paths);

    expect(await textsFound(t.alice, "index.js", "names")).toEqual(["lib/index.js"]);
    expect(await textsFound(t.alice, "where is src/a.js?", "names")).toEqual(["src/a.js"]);
    expect(await textsFound(t.alice, "a.test.js", "names")).toEqual(["a.test.js"]);
  });

  test("the very identifier comes before a longer one with the same stem", async () => {
    await (await startTask(t.alice)).say("the voleHole is in the bank", "voleHoles voleHoles");
    expect((await t.alice.search({ query: "voleHole" })).hits[0]?.text).toBe("the voleHole is in the bank");
  });

  test("the reason for a choice comes first, however much code names it", async () => {
    const { append, say } = await startTask(t.alice);
    await say("Let's use marmot, since the old queue loses jobs when it restarts");
    const dump = () => ({
      event_id: randomId("evt"),
      type: "tool.returned" as const,
      output: "use marmot; marmot.use()",
    });
    for (let batch = 0; batch < 2; batch++) await append(...Array.from({ length: 300 }, dump));

    await beforeAndAfterIndexing(async () => {
      const { hits } = await t.alice.search({ query: "why did we use marmot" });
      expect(hits[0]).toMatchObject({ type: "message.user", author: "alice" });
    });
  });

  test("a search and a list are narrowed by time, person, agent and kind", async () => {
    const [project, at] = ["narrow", "2020-05-01T00:00:00.000Z"];
    const old = await startTask(t.alice, { agent: "codex", at }, { project, at });
    await old.append({ event_id: randomId("evt"), type: "message.user", text: "lemur asked", at });
    const fresh = await startTask(await t.user("carol"), { agent: "gemini" }, { project });
    await fresh.append(
      { event_id: randomId("evt"), type: "message.assistant", text: "I chose lemur" },
      { event_id: randomId("evt"), type: "tool.called", name: "lemur", intent: { kind: "edit", paths: ["l"] } },
      { event_id: randomId("evt"), type: "tool.returned", output: "lemur broke", exit_code: 1 },
    );
    const found = async (filters: object) =>
      (await t.alice.search({ query: "lemur", ...filters })).hits.map(({ text }) => text).toSorted();
    const listed = async (filters: object) =>
      (await t.alice.listSessions({ project, ...filters })).sessions.map(({ session_id }) => session_id);

    await beforeAndAfterIndexing(async () => {
      expect(await found({ kind: "request" })).toEqual(["lemur asked"]);
      expect(await found({ kind: "decision" })).toEqual(["I chose lemur"]);
      expect(await found({ kind: "edit" })).toEqual(["lemur"]);
      expect(await found({ kind: "failure", user: "carol" })).toEqual(["lemur broke"]);
      expect(await found({ user: "alice" })).toEqual(["lemur asked"]);
      expect(await found({ agent: "codex" })).toEqual(["lemur asked"]);
      expect(await found({ agent: "code" })).toEqual([]);
      expect(await found({ since: "2021-01-01T00:00:00Z" })).toEqual(["I chose lemur", "lemur", "lemur broke"]);
    });
    expect(await listed({ agent: "codex" })).toEqual([old.session_id]);
    expect(await listed({ since: "2021-01-01T00:00:00Z" })).toEqual([fresh.session_id]);
  });

  test("one talkative session does not crowd out the others", async () => {
    await (await startTask(t.alice)).say(...Array.from({ length: 30 }, () => "ibex ibex"));
    await (await startTask(t.alice)).say("an ibex stood on the hill");

    expect(await textsFound(t.alice, "ibex")).toContain("an ibex stood on the hill");
  });

  test.each(["'; drop table passages; --", "\0 {1,2} \ud83d", "%", "the"])("%j is only a query", async (query) => {
    expect((await t.alice.search({ query })).hits).toEqual([]);
  });

  test("workers that race index each event once", async () => {
    const task = await startTask(t.alice);
    await task.say(...Array.from({ length: 450 }, (_, turn) => `turn ${turn}`));
    const work = async () => {
      while (await indexBranch(t.store, task));
    };
    await Promise.all([work(), work(), work()]);

    expect(await passagesOf(task.session_id)).toHaveLength(451);
  });

  // The embedded engine has no second connection to get in between with.
  const withTwoConnections = kind === "postgres" ? test : test.skip;

  withTwoConnections("a batch that was read before its projections were thrown away is not committed", async () => {
    const task = await startTask(t.alice);
    await task.say("soon to be erased");
    const db = t.store.db.withPlugin({
      transformQuery: ({ node }) => node,
      async transformResult({ result }) {
        if (result.rows.some((row) => "body" in row)) {
          await sql`update projections set generation = generation + 1`.execute(t.store.db);
        }
        return result;
      },
    });

    expect(await indexBranch({ ...t.store, db }, task)).toBe(true);
    expect(await passagesOf(task.session_id)).toEqual([]);
  });

  test("in a backlog that is too long to scan, the latest work is searched although it was stored first", async () => {
    await t.runJobs();
    await t.alice.createSession({ title: "aardvark" });
    for (let session = 0; session < 101; session += 1)
      await t.alice.createSession({ title: "long ago", at: "2020-01-01T00:00:00.000Z" });

    expect(await t.alice.search({ query: "aardvark" })).toMatchObject({ hits: { length: 1 }, unindexed_events: 2 });
  });

  test("events that are too many to scan are counted, and found once they are indexed", async () => {
    await t.runJobs();
    for (let session = 0; session < 103; session += 1) await t.alice.createSession({ title: "pangolin" });
    const search = () => t.alice.search({ query: "pangolin", limit: 100 });

    expect((await search()).unindexed_events).toBe(3);
    await t.runJobs();
    expect(await search()).toMatchObject({ hits: { length: 100 }, unindexed_events: 0 });
  });
});
