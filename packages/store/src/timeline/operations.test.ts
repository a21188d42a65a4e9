import { randomId } from "../random.ts";
import { describeStore, startTask } from "../testing/test-store.ts";

describeStore((t) => {
  test("a plan's ids have the texts that they had at the position, on a fork too", async () => {
    const { session_id, append } = await startTask(t.alice);
    const change = (...items: object[]) =>
      append({ event_id: randomId("evt"), type: "plan.updated", mode: "merge", items });
    await change({ id: "1", text: "Fix it" }, { text: "No id" });
    await change({ id: "1", status: "completed" });
    await change({ id: "1", text: "Ship it" });
    await t.alice.createBranch({ session_id, name: "aside" });

    const at = async (position: number) =>
      (await t.alice.getPlanTexts({ session_id, branch: "aside", position })).items;
    expect([await at(2), await at(4), await at(99)]).toEqual([
      [],
      [{ id: "1", text: "Fix it" }],
      [{ id: "1", text: "Ship it" }],
    ]);
  });

  test("the latest step is work: neither a fork, nor a change of status, nor a subagent's", async () => {
    const main = await startTask(t.alice);
    const { session_id } = main;
    const latest = async () => (await t.alice.getLatestStep({ session_id })).step;
    expect(await latest()).toBeNull();

    await main.say("On main");
    await t.alice.createBranch({ session_id, name: "aside" });
    await t.alice.createBranch({ session_id, name: "helper", reason: "subagent", switch: false });
    await (await startTask(t.alice, { session_id, branch: "helper" })).say("Helping");
    expect(await latest()).toMatchObject({ branch_id: main.branch_id, position: 3, author: "alice" });

    const aside = await startTask(await t.user("bob"), { session_id, branch: "aside" });
    await aside.say("On the fork");
    await t.alice.updateSession({ session_id, status: "completed" });
    expect(await latest()).toMatchObject({ branch_id: aside.branch_id, author: "bob" });
  });
});
