import { randomId } from "../random.ts";
import { loadBranch, loadBranches } from "../sessions/load.ts";
import { describeStore, logOf, startTask, textsOf } from "../testing/test-store.ts";

describeStore((t) => {
  test("a fork sees its parent up to the fork, and the parent sees nothing of it, at any depth", async () => {
    const main = await startTask(t.alice);
    const { session_id } = main;
    await main.say("one", "two");
    await t.alice.createBranch({ session_id, name: "trial", position: 3 });
    const trial = await startTask(t.alice, { session_id });
    await trial.say("trial one");
    await t.alice.createBranch({ session_id, name: "deeper" });
    await (await startTask(t.alice, { session_id })).say("deeper one");
    await trial.say("trial two");
    await main.say("three");

    expect(await textsOf(t.alice, session_id, "main")).toEqual(["one", "two", "three"]);
    expect(await textsOf(t.alice, session_id, "trial")).toEqual(["one", "trial one", "trial two"]);
    expect(await textsOf(t.alice, session_id, "deeper")).toEqual(["one", "trial one", "deeper one"]);
    expect((await t.alice.verify({ session_id })).findings).toEqual([]);
  });

  test("a deep fork has each ancestor up to where it was left", async () => {
    let task = await startTask(t.alice);
    const { session_id } = task;
    const kept = Array.from({ length: 12 }, (_, depth) => `kept ${depth}`);
    for (const text of kept) {
      await task.say(text);
      await t.alice.createBranch({ session_id, name: text });
      await task.say("left behind");
      task = await startTask(t.alice, { session_id });
    }
    expect(await textsOf(t.alice, session_id, "kept 11")).toEqual(kept);
    const branches = await loadBranches(t.store.db, session_id);
    expect(branches.at(-1)).toEqual(await loadBranch(t.store.db, session_id, "kept 11"));
    expect(branches.map(({ ancestry }) => ancestry.length)).toEqual([...kept.keys(), 12]);
  });

  test("a fork at an inherited position hangs from the ancestor that wrote it, and stores one event", async () => {
    const main = await startTask(t.alice);
    const { session_id } = main;
    await main.say("one", "two");
    await t.alice.createBranch({ session_id, name: "trial" });
    const early = await t.alice.createBranch({ session_id, branch: "trial", name: "early", position: 3 });

    expect(early).toMatchObject({ parent_branch_id: main.branch_id, fork_position: 3, head_position: 4 });
    expect((await logOf(t.alice, session_id)).map((event) => event.branch_id === early.branch_id)).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  test("a taken name and a position past the head are refused, and a retry is not", async () => {
    const { session_id } = await startTask(t.alice);
    const request = { session_id, branch_id: randomId("br"), name: "trial" };
    expect(await t.alice.createBranch(request)).toEqual(await t.alice.createBranch(request));
    await expect(t.alice.createBranch({ session_id, name: "trial" })).rejects.toMatchObject({ code: "conflict" });
    await expect(t.alice.createBranch({ session_id, name: "far", position: 99 })).rejects.toMatchObject({
      code: "invalid_input",
    });
    expect((await t.alice.createBranch({ session_id, name: "trial", reason: "rewind" })).name).toMatch(
      /^trial-[0-9a-f]{12}$/,
    );
  });

  test("the current branch is one's own last, else the one handed off, else the owner's", async () => {
    const [bob, carol] = [await t.user("bob"), await t.user("carol")];
    const { session_id, branch_id: main } = await startTask(t.alice);
    const currentOf = async (user: typeof bob) => (await user.listBranches({ session_id })).current_branch_id;
    const trial = await t.alice.createBranch({ session_id, name: "trial" });
    const aside = await t.alice.createBranch({ session_id, name: "aside", switch: false });
    expect(await currentOf(bob)).toBe(trial.branch_id);

    await t.alice.handOff({ session_id, branch: "aside" });
    await bob.switchBranch({ session_id, branch: main.slice(0, 12) });
    expect([await currentOf(t.alice), await currentOf(bob), await currentOf(carol)]).toEqual([
      trial.branch_id,
      main,
      aside.branch_id,
    ]);
  });

  test("a subagent's run does not move its user off their branch", async () => {
    const { session_id, branch_id } = await startTask(t.alice);
    await t.alice.createBranch({ session_id, name: "review", reason: "subagent", switch: false });
    await startTask(t.alice, { session_id, branch: "review", agent: "reviewer" });
    expect(await t.alice.getSession({ session_id })).toMatchObject({ branch_id, agent: "claude" });
  });
});
