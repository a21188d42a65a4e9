import { sql } from "kysely";
import { randomId } from "../random.ts";
import { describeStore, logOf, message, startTask, textsOf } from "../testing/test-store.ts";

describeStore((t) => {
  test("every string survives exactly, in values and in keys", async () => {
    const odd = "nul \0, lone \ud83d, emoji 😀, typed \\u0000, line \u2028\n, 数据库";
    const input = JSON.parse(`{${JSON.stringify(odd)}: [1e21, ${JSON.stringify(odd)}], "__proto__": 1}`);
    const task = await startTask(t.alice, {}, { title: odd });
    await task.append(message(odd), { event_id: randomId("evt"), type: "tool.called", name: "Bash", input });

    const [, , said, called] = await logOf(t.alice, task.session_id);
    expect(said).toMatchObject({ text: odd, status: "completed", author: "alice", position: 3 });
    expect(new Map(Object.entries((called as any).input))).toEqual(new Map(Object.entries(input)));
    expect((await t.alice.getSession({ session_id: task.session_id })).title).toBe(odd);
  });

  test("writers on two servers get gapless positions, each in its own order", async () => {
    const { session_id, run_id } = await startTask(t.alice);
    const servers = [t.alice, await t.user("alice", {}, await t.secondServer())];
    const writers = Array.from({ length: 8 }, async (_, writer) => {
      for (let n = 0; n < 10; n++)
        await servers[writer % 2]!.appendEvents({ session_id, run_id, events: [message(`${writer}:${n}`)] });
    });
    await Promise.all(writers);

    const texts = await textsOf(t.alice, session_id);
    expect(texts).toHaveLength(80);
    for (let writer = 0; writer < 8; writer++) {
      expect(texts.filter((text) => text.startsWith(`${writer}:`))).toEqual(
        Array.from({ length: 10 }, (_, n) => `${writer}:${n}`),
      );
    }
  });

  test("concurrent requests share commits", async () => {
    const task = await startTask(t.alice);
    await Promise.all(Array.from({ length: 30 }, (_, n) => task.say(`${n}`)));
    const epochs = await t.store.db
      .selectFrom("events")
      .select("epoch")
      .distinct()
      .where("run_id", "=", task.run_id)
      .execute();
    expect(epochs.length).toBeLessThan(5);
  });

  test("a bad request fails alone, and leaves nothing behind", async () => {
    const task = await startTask(t.alice);
    const first = message("first");
    await task.append(first);
    const tooDeep = JSON.parse("[".repeat(300) + "]".repeat(300));
    const outcomes = await Promise.allSettled([
      task.say("a"),
      task.append(message("lost with its batch"), { ...first, type: "message.assistant" }),
      task.append({ event_id: randomId("evt"), type: "tool.called", name: "x", input: tooDeep }),
      task.say("x".repeat(16 * 2 ** 20 + 1)),
      task.say("b"),
    ]);
    expect(outcomes.map((outcome: any) => outcome.reason?.code)).toEqual([
      undefined,
      "conflict",
      "limit_exceeded",
      "limit_exceeded",
      undefined,
    ]);
    expect((await textsOf(t.alice, task.session_id)).sort()).toEqual(["a", "b", "first"]);
  });

  test("a known id gets its first answer, whatever its text and whoever holds the lease now", async () => {
    const task = await startTask(t.alice);
    const event = message("once");
    const first = await task.append(event);
    await t.alice.acquireLease({ session_id: task.session_id, agent: "codex" });

    expect((await task.append({ ...event, text: "twice" })).events).toEqual([{ ...first.events[0], added: false }]);
    expect(await textsOf(t.alice, task.session_id)).toEqual(["once"]);
  });

  test("an id whose digits already name something else is a conflict", async () => {
    const { session_id } = await startTask(t.alice);
    const run_id = session_id.replace("sess", "run");
    await expect(t.alice.beginRun({ session_id, run_id, agent: "claude" })).rejects.toMatchObject({ code: "conflict" });
  });

  test("order is the position, whatever the client's clock says", async () => {
    const task = await startTask(t.alice);
    const fast = new Date(Date.now() + 5 * 3600_000).toISOString();
    await task.append({ ...message("fast"), at: fast }, { ...message("slow"), at: "2020-01-01T08:00:00+08:00" });

    expect((await logOf(t.alice, task.session_id)).slice(2)).toMatchObject([
      { at: fast },
      { at: "2020-01-01T00:00:00.000Z" },
    ]);
    expect((await t.alice.getSession({ session_id: task.session_id })).updated_at < fast).toBe(true);
  });

  test("an unknown run is made only when asked for", async () => {
    const { session_id } = await startTask(t.alice);
    const request = { session_id, run_id: randomId("run"), events: [message("kept")] };
    await expect(t.alice.appendEvents(request)).rejects.toMatchObject({ code: "not_found" });
    await t.alice.appendEvents({ ...request, make_run: true });
    await t.alice.appendToRun({ run_id: request.run_id, events: [message("found by its run")] });
    expect(await textsOf(t.alice, session_id)).toEqual(["kept", "found by its run"]);
  });

  test("a finished run still takes messages, and its last status counts", async () => {
    const task = await startTask(t.alice);
    await task.append({
      event_id: randomId("evt"),
      type: "run.finished",
      status: "partial",
      stop_reason: "usage_limit",
    });
    expect(await t.alice.getSession({ session_id: task.session_id })).toMatchObject({
      agent: "claude",
      stop_reason: "usage_limit",
    });
    await task.append(message("more"), { event_id: randomId("evt"), type: "run.finished", status: "completed" });
    expect((await t.alice.listRuns({ session_id: task.session_id })).runs).toMatchObject([
      { status: "completed", stop_reason: null },
    ]);
  });

  test("the server redacts what a foreign client sends", async () => {
    const task = await startTask(t.alice, {}, { title: "use postgres://app:hunter2-Secret@db/shop" });
    await task.say("use postgres://app:hunter2-Secret@db/shop");
    expect(JSON.stringify(await logOf(t.alice, task.session_id))).not.toContain("hunter2");
  });

  test("large events shorten a page, and none is skipped", async () => {
    const task = await startTask(t.alice);
    await task.say("a ".repeat(2.5 * 2 ** 20), "b ".repeat(2.5 * 2 ** 20), "c");
    expect((await t.alice.readLog({ session_id: task.session_id })).events).toHaveLength(4);
    expect((await textsOf(t.alice, task.session_id)).map((text) => text[0])).toEqual(["a", "b", "c"]);
  });

  test.each([
    "update events set body = '{}'",
    "update events set body = '{}', erased = true",
    "update events set position = position + 1000000",
    "delete from events",
    "truncate events",
    "truncate blobs",
  ])("the database refuses: %s", async (statement) => {
    await startTask(t.alice);
    await expect(sql.raw(statement).execute(t.store.db)).rejects.toThrow("append-only");
  });
});
