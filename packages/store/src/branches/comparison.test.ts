import { randomId } from "../random.ts";
import { describeStore, logOf, message, startTask } from "../testing/test-store.ts";

const texts = (list: { text: string }[] = []) => list.map(({ text }) => text);

describeStore((t) => {
  /** Leaves alice on the fork `redis`. */
  async function twoApproaches() {
    const main = await startTask(t.alice);
    const { session_id } = main;
    await main.say("Make the cart page faster.");
    await t.alice.noteCheckpoint({ session_id, decisions: ["Cache the total"] });
    await t.alice.createBranch({ session_id, name: "redis" });
    const fork = await startTask(t.alice, { session_id, branch: "redis" });
    await fork.append(
      message("Try keeping the totals in Redis."),
      { event_id: randomId("evt"), type: "tool.called", name: "sh", input: { command: "npm test" } },
      { event_id: randomId("evt"), type: "tool.returned", output: "FAIL: no host zanzibar", exit_code: 1 },
    );
    await t.alice.noteCheckpoint({ session_id, decisions: ["Use one connection", "Expire after a minute"] });
    await main.say("Try a map in memory here.");
    const read = async (branch = "main") => (await t.alice.getCheckpoint({ session_id, branch })).checkpoint;
    return { session_id, fork, read };
  }

  test("a comparison has only what each did after they parted", async () => {
    const { session_id } = await twoApproaches();
    await t.alice.createBranch({ session_id, name: "early", branch: "main", position: 3 });
    const { left, right, shared_position } = await t.alice.compareBranches({
      session_id,
      left: "main",
      right: "redis",
    });
    expect(shared_position).toBe(4);
    expect([texts(left.requests), left.decisions, left.failures]).toEqual([["Try a map in memory here."], [], []]);
    expect(texts(right.decisions)).toEqual(["Use one connection", "Expire after a minute"]);
    expect(right.failures).toMatchObject([{ text: "npm test", exit_code: 1 }]);
    expect(await t.alice.compareBranches({ session_id, left: "redis", right: "early" })).toMatchObject({
      shared_position: 3,
    });
    await expect(t.alice.compareBranches({ session_id, left: "main", right: "main" })).rejects.toThrow("Both");
  });

  test("a merge is one event, brings the branch as it then was, and yields to corrections and erasure", async () => {
    const { session_id, fork, read } = await twoApproaches();
    const before = (await logOf(t.alice, session_id, "main")).length;
    const request = { session_id, branch: "redis", note: "Redis lost: CI has none", event_id: randomId("evt") };
    expect([await t.alice.mergeBranch(request), await t.alice.mergeBranch(request)]).toMatchObject([
      { name: "main", position: before + 1 },
      { name: "main", position: before + 1 },
    ]);
    await t.alice.noteCheckpoint({ session_id, branch: "redis", decisions: ["A later thought"] });

    const merged = await read();
    expect(merged.merges).toMatchObject([{ branch: "redis", author: "alice", text: "Redis lost: CI has none" }]);
    expect(merged.merged_findings).toContainEqual({
      branch: "redis",
      text: "`npm test` failed",
      output: "FAIL: no host zanzibar",
    });
    expect(merged.failures).toBeUndefined();
    const [, connection, expiry] = merged.decisions!;
    expect([merged.decisions!.length, connection?.merged_from, expiry?.text]).toEqual([
      3,
      "redis",
      "Expire after a minute",
    ]);

    const drop = { session_id, branch: "main", drop: [expiry!.id] };
    await expect(t.alice.noteCheckpoint({ ...drop, by: "agent" })).rejects.toMatchObject({ code: "denied" });
    await t.alice.noteCheckpoint(drop);
    await t.alice.mergeBranch({ session_id, branch: fork.branch_id });
    const again = await read();
    expect(texts(again.decisions)).toEqual(["Cache the total", "Use one connection", "A later thought"]);
    expect(texts(again.merges)).toEqual(["Redis lost: CI has none"]);

    await t.alice.erase({ session_id, text: "zanzibar", apply: true });
    expect(JSON.stringify(await read())).toContain("no host [erased]");
    await t.alice.noteCheckpoint({ session_id, branch: "main", drop: [again.merges![0]!.id] });
    expect(JSON.stringify(await read())).not.toMatch(/redis|connection/i);
  });

  test("merges chain, and one in each direction repeats nothing", async () => {
    const { session_id, read } = await twoApproaches();
    await t.alice.createBranch({ session_id, name: "cluster" });
    await t.alice.noteCheckpoint({ session_id, decisions: ["No cluster"] });
    await t.alice.mergeBranch({ session_id, branch: "cluster" });
    await t.alice.mergeBranch({ session_id, branch: "redis", into: "main" });
    await t.alice.mergeBranch({ session_id, branch: "main", into: "redis" });

    const all = ["Cache the total", "Use one connection", "Expire after a minute", "No cluster"];
    expect([texts((await read()).decisions), texts((await read("redis")).decisions)]).toEqual([all, all]);
    expect((await read()).decisions?.at(-1)?.merged_from).toBe("cluster");
    await expect(t.alice.mergeBranch({ session_id, branch: "main", into: "main" })).rejects.toThrow("itself");
  });

  test("a colleague's lease holds a merge off", async () => {
    const { session_id } = await twoApproaches();
    await (await t.user("bob")).acquireLease({ session_id, branch: "main", agent: "codex" });
    await expect(t.alice.mergeBranch({ session_id, branch: "redis" })).rejects.toMatchObject({ code: "lease_held" });
  });
});
