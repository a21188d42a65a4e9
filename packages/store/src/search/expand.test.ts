import { countTokens } from "@agent-continuity/core/tokens/count";
import { sql } from "kysely";
import { randomId } from "../random.ts";
import { describeStore, startTask } from "../testing/test-store.ts";
import { sweepCursors } from "./cursors.ts";

const itemsOf = (packet: object) => ("items" in packet ? (packet.items as string[]) : []);
const filler = (count: number) => Array.from({ length: count }, (_, turn) => `routine step s${turn}`);

describeStore((t) => {
  test("a phrase inside a Chinese sentence is found alike before and after indexing, within the budget", async () => {
    const { session_id, say } = await startTask(t.alice);
    const talk = Array.from({ length: 60 }, (_, turn) => `第${turn}次讨论页面的颜色和字体，没有结论。`);
    await say(...talk, "我们决定周五完成数据库迁移，注意死锁。", ...talk);
    const ask = (query: string) => t.alice.expand({ session_id, query, budget_tokens: 600 });
    const askAll = async () => [await ask("数据库迁移"), await ask("迁移"), await ask("锁")];

    const scanned = await askAll();
    await t.runJobs();

    expect(await askAll()).toEqual(scanned);
    for (const packet of scanned) {
      expect(itemsOf(packet).join()).toContain("我们决定周五完成数据库迁移，注意死锁。");
      expect(countTokens(`${JSON.stringify(packet)}\n`)).toBeLessThanOrEqual(600);
    }
  });

  test.each([0, 600])("a fork of a fork sees each ancestor up to its fork only, %i events on", async (distance) => {
    const main = await startTask(t.alice);
    const { session_id } = main;
    const fork = async (name: string, branch: string) => {
      await t.alice.createBranch({ session_id, name, branch });
      return startTask(t.alice, { session_id, branch: name });
    };
    await main.say("walrus inMain");
    const child = await fork("child", "main");
    await child.say("walrus inChild");
    const grandchild = await fork("grandchild", "child");
    await main.say("walrus lateMain");
    await child.say("walrus lateChild");
    await grandchild.say("walrus inGrandchild", ...filler(distance));
    const seenFrom = async (branch: string) =>
      itemsOf(await t.alice.expand({ session_id, branch, query: "walrus" })).flatMap(
        (item) => /walrus (\w+)/.exec(item)?.[1] ?? [],
      );

    for (const step of [async () => {}, () => t.runJobs()]) {
      await step();
      expect(await seenFrom("grandchild")).toEqual(["inMain", "inChild", "inGrandchild"]);
      expect(await seenFrom("main")).toEqual(["inMain", "lateMain"]);
    }
  });

  test("an identifier at the end of megabytes of output is found before and after indexing", async () => {
    const { session_id, append } = await startTask(t.alice);
    const output = `${"ok ".repeat(900_000)}then ledger_out_of_balance was raised\0`;
    await append({ event_id: randomId("evt"), type: "tool.returned", output });
    const ask = async () => itemsOf(await t.alice.expand({ session_id, query: "ledger_out_of_balance" })).join();

    expect(await ask()).toContain("then ledger_out_of_balance was raised");
    await t.runJobs();
    expect(await ask()).toContain("then ledger_out_of_balance was raised");
  });

  test("a cursor pages through every match once, and not into what came after it", async () => {
    const { session_id, say } = await startTask(t.alice);
    await say(...filler(1000));
    const request = { query: "routine", budget_tokens: 3000 };
    const seen: string[] = [];
    let packet = await t.alice.expand({ session_id, ...request });
    await say("routine step s1000");
    await t.runJobs();
    for (; itemsOf(packet).length > 0; packet = await t.alice.expandCursor({ cursor: packet.cursor, ...request })) {
      seen.push(...itemsOf(packet).map((item) => item.slice(item.indexOf("routine"))));
    }

    expect(seen.toSorted()).toEqual(filler(1000).toSorted());
  });

  test("a cursor holds no text, and serves only those who may read its session", async () => {
    const { session_id, say } = await startTask(t.alice, {}, { visibility: "private" });
    await say("the launch is on Tuesday");
    const { cursor } = await t.alice.expand({ session_id, query: "launch" });
    const refusal = await (await t.user("bob")).expandCursor({ cursor }).catch((error) => error);

    expect(refusal).toMatchObject({ code: "not_found", message: expect.not.stringContaining(session_id) });
    expect(JSON.stringify(await t.store.db.selectFrom("cursors").selectAll().execute())).not.toContain("launch");
    expect(itemsOf(await t.alice.expandCursor({ cursor }))).toEqual([]);
  });

  test("an expired cursor is refused and then swept, and a live one stays", async () => {
    const [old, live] = [await startTask(t.alice), await startTask(t.alice)];
    const expired = await t.alice.expand({ session_id: old.session_id });
    const kept = await t.alice.expand({ session_id: live.session_id });
    await sql`update cursors set expires_at = now() - interval '1s' where cursor_id = ${expired.cursor}`.execute(
      t.store.db,
    );

    await expect(t.alice.expandCursor({ cursor: expired.cursor })).rejects.toMatchObject({ code: "not_found" });
    await sweepCursors(t.store);
    const left = await t.store.db.selectFrom("cursors").select("cursor_id").execute();
    expect(left).toContainEqual({ cursor_id: kept.cursor });
    expect(left).not.toContainEqual({ cursor_id: expired.cursor });
  });
});
