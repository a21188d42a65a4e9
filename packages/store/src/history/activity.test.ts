import { randomId } from "../random.ts";
import { dumpTables, tablesHolding } from "../testing/tables.ts";
import { describeStore, message, startTask } from "../testing/test-store.ts";

const since = "2025-03-10T00:00:00Z";
const event = (at: string, fact: object): any => ({ event_id: randomId("evt"), at: `2025-03-${at}Z`, ...fact });
const used = (at: string, input_tokens: number, more = {}) =>
  event(at, {
    type: "usage.reported",
    input_tokens,
    output_tokens: 1,
    cache_read_tokens: 2,
    cache_write_tokens: 3,
    ...more,
  });
const ask = (at: string) => event(at, message("Why is the total wrong?"));
const reply = (at: string) => event(at, message("It rounds twice.", "message.assistant"));
const run = (at: string, command: string) => event(at, { type: "tool.called", name: "Bash", input: { command } });
const end = (at: string, more = {}) => event(at, { type: "run.finished", status: "completed", ...more });

describeStore((t) => {
  test("tokens are summed by session, day, person, agent and model, with or without the worker", async () => {
    const project = "sums";
    const bob = await t.user("bob");
    const at = "2025-03-09T12:00:00Z";
    const first = await startTask(t.alice, { at, model: "small" }, { project, at, title: "Fix the total" });
    const { session_id } = first;
    await first.append(used("09T23:59:59", 5000), ask("10T09:00:00"), used("10T09:00:10", 100, { model: "large" }));
    await t.runJobs();
    await first.append(used("10T09:00:20", 20, { model: "large" }), used("10T18:20:00", 3));
    await first.append(end("10T18:21:00", { status: "partial", stop_reason: "usage_limit" }));
    const second = await startTask(bob, { session_id, agent: "opencode", at: "2025-03-11T08:00:00Z" });
    await second.append(ask("11T08:00:01"), used("11T08:00:02", 7, { cost_usd: 0.1 }));
    await second.append(used("11T08:05:00", 0, { cost_usd: 0.2 }), end("11T08:06:00"));
    await t.alice.createBranch({ session_id, name: "inherits-all-that" });

    const found = await bob.activity({ since, project, time_zone: "Asia/Kathmandu" });
    expect(found.sessions).toMatchObject([
      {
        session_id,
        state: "open",
        requests: 2,
        limits_hit: 1,
        workers: [
          { user: "alice", agent: "claude" },
          { user: "bob", agent: "opencode" },
        ],
        usage: { input_tokens: 130, output_tokens: 5, cache_read_tokens: 10, cache_write_tokens: 15, cost_usd: 0.3 },
      },
    ]);
    expect(
      found.days.map(({ day, user, model, usage }) => `${day} ${user} ${model} ${usage.input_tokens}`).sort(),
    ).toEqual([
      "2025-03-10 alice large 120",
      "2025-03-10 alice small 0",
      "2025-03-11 alice small 3",
      "2025-03-11 bob null 7",
    ]);
    expect(found.totals.by_agent).toMatchObject([
      { agent: "claude", usage: { input_tokens: 123, cost_usd: null } },
      { agent: "opencode", usage: { input_tokens: 7, cost_usd: 0.3 } },
    ]);
    expect((await bob.activity({ since, project, user: "bob" })).sessions[0]?.usage.input_tokens).toBe(7);

    await t.runJobs();
    const { activity } = await dumpTables(t.store.db);
    await (await t.user("root", { role: "admin" })).rebuild({});
    expect((await dumpTables(t.store.db)).activity).toEqual(activity);
  });

  test.each([
    ["answered", "a question", [run("10T09:00:01", "grep -rn total src | head")]],
    ["open", "a command that writes", [run("10T09:00:01", "echo x >> notes.md")]],
    ["open", "a second request", [reply("10T09:00:01"), ask("10T09:00:02")]],
    ["usage_limit", "a question that a limit cut off", [], { status: "partial", stop_reason: "usage_limit" }],
  ])("it is %s after %s", async (state, project, steps, ending = {}) => {
    const task = await startTask(t.alice, {}, { project });
    await task.append(ask("10T09:00:00"), ...steps, reply("10T09:00:05"), end("10T09:00:06", ending));
    expect((await t.alice.activity({ since, project })).sessions).toMatchObject([{ state }]);
    expect((await t.alice.listSessions({ project, open: true })).sessions).toHaveLength(state === "answered" ? 0 : 1);
  });

  test("an instruction is an open task, though nothing has come of it", async () => {
    const task = await startTask(t.alice, {}, { project: "instructed" });
    await task.append(message("Fix the total."), message("Which one?", "message.assistant"));
    expect((await t.alice.listSessions({ project: "instructed", open: true })).sessions).toHaveLength(1);
  });

  test("a handoff waits at any age, until it is taken up", async () => {
    const [project, carol] = ["waits", await t.user("carol")];
    const { session_id } = await startTask(t.alice, {}, { project });
    await t.alice.handOff({ session_id, to: "carol", note: "Only the tests are left." });
    const later = { since: "2999-01-01T00:00:00Z", project };
    expect(await carol.activity(later)).toMatchObject({
      sessions: [],
      waiting: [{ session_id, from: "alice", to: "carol", note: "Only the tests are left." }],
    });
    expect((await carol.activity({ ...later, user: "dave" })).waiting).toEqual([]);
    await startTask(carol, { session_id });
    expect((await carol.activity(later)).waiting).toEqual([]);
  });

  test("nothing shows of a private session or another project, and nothing stays of what was erased or deleted", async () => {
    const outsider = await t.user("erin", { projects: ["open"] });
    const before = await outsider.activity({ since, limit: 1 });
    const hidden = await startTask(t.alice, {}, { project: "open", visibility: "private" });
    const elsewhere = await startTask(t.alice, {}, { project: "closed" });
    for (const task of [hidden, elsewhere]) {
      await task.append(used("10T09:00:00", 9, { model: "codename-heron" }));
      await t.alice.handOff({ session_id: task.session_id });
    }
    expect(await outsider.activity({ since, limit: 1 })).toEqual(before);
    expect(await outsider.activity({ since, project: "closed" })).toEqual(before);

    await t.runJobs();
    expect(await tablesHolding(t.store.db, "codename-heron")).toContain("activity");
    await t.alice.erase({ session_id: hidden.session_id, text: "codename-heron", apply: true });
    await t.alice.deleteSession({ session_id: elsewhere.session_id, apply: true });
    expect((await t.alice.activity({ since, project: "open" })).totals.usage.input_tokens).toBe(9);
    expect(await tablesHolding(t.store.db, "codename-heron")).toEqual([]);
  });
});
