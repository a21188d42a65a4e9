import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { randomId } from "../random.ts";
import { addArtifact } from "../testing/rich-session.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, logOf, message, startTask, TestStore, textsOf, type User } from "../testing/test-store.ts";
import { backUp } from "./backup.ts";
import { restore } from "./restore.ts";

describeStore((t) => {
  const lost = new TestStore();
  beforeAll(() => lost.open("pglite"));
  afterAll(() => lost.close());

  /** What a hook does with a transcript: the ids are the same in every store. */
  async function capture(user: User, session_id: string, events: ReturnType<typeof message>[], start = {}) {
    await user.createSession({ session_id, title: "A task" });
    const task = await startTask(user, { session_id, ...start });
    await task.append(...events);
    return task;
  }

  async function restoreLost() {
    const archive = await buffer(await backUp(lost.store, (await lost.user("root", { role: "admin" })).caller));
    const { caller } = await t.user("root", { role: "admin" });
    const result = await restore(t.store, caller, () => Readable.from([archive]), { skipExisting: true });
    expect(await t.alice.verify({})).toMatchObject({ valid: true });
    return result;
  }

  test("a session that was begun again gets its history, erasures and privacy back, and keeps its newer turns", async () => {
    const [session_id, run_id] = [randomId("sess"), randomId("run")];
    const turns = [message("Fix the cart"), message("the password is swordfish"), message("Now swordfish the tax")];
    await capture(lost.alice, session_id, turns.slice(0, 2), { run_id });
    await lost.alice.erase({ session_id, text: "swordfish", apply: true });
    await lost.alice.updateSession({ session_id, visibility: "private" });
    await lost.alice.createBranch({ session_id, name: "trial", switch: false });
    const history = await logOf(lost.alice, session_id, "main");

    const again = await capture(t.alice, session_id, turns, { run_id });
    const [clean, tainted] = [
      await addArtifact(t.alice, session_id, "notes"),
      await addArtifact(t.alice, session_id, "swordfish"),
    ];
    await t.alice.createBranch({ session_id, name: "trial", after_event_id: turns[2]!.event_id, switch: false });
    expect(await restoreLost()).toMatchObject({ merged: [session_id] });
    await again.say("Go on");

    const said = ["Fix the cart", "the password is [erased]", "Now [erased] the tax"];
    expect((await logOf(t.alice, session_id, "main")).slice(0, history.length)).toEqual(history);
    expect(await textsOf(t.alice, session_id, "main")).toEqual([...said, "Go on"]);
    const { branches } = await t.alice.listBranches({ session_id });
    expect(await textsOf(t.alice, session_id, branches[2]!.name)).toEqual(said);
    expect(await t.alice.getSession({ session_id })).toMatchObject({ visibility: "private" });
    expect(await t.alice.getArtifact({ artifact_id: clean.artifact_id })).toMatchObject({
      content_base64: btoa("notes"),
    });
    await expect(t.alice.getArtifact({ artifact_id: tainted.artifact_id })).rejects.toMatchObject({ code: "gone" });
    await t.runJobs();
    expect(await tablesHolding(t.store.db, "swordfish")).toEqual([]);
    expect(await restoreLost()).toMatchObject({ merged: [], skipped: [session_id] });
  });

  test("newer turns go on in the branch and the run where their conversation stood", async () => {
    const session_id = randomId("sess");
    const turns = [message("Try a loop"), message("And test it")];
    await capture(lost.alice, session_id, [message("Fix the cart")]);
    await lost.alice.createBranch({ session_id, name: "trial" });
    const { run_id } = await capture(lost.alice, session_id, turns.slice(0, 1), { branch: "trial" });

    await capture(t.alice, session_id, turns);
    await restoreLost();
    expect(await textsOf(t.alice, session_id, "main")).toEqual(["Fix the cart"]);
    expect((await logOf(t.alice, session_id, "trial")).at(-1)).toMatchObject({ text: "And test it", run_id });
    expect((await t.alice.listRuns({ session_id })).runs).toHaveLength(2);
  });

  test("a session that the backup has as deleted goes again, unless it was shared or revived on purpose", async () => {
    const [unasked, shared, revived] = [randomId("sess"), randomId("sess"), randomId("sess")];
    for (const session_id of [unasked, shared, revived]) {
      await lost.alice.createSession({ session_id, title: "A task" });
      await lost.alice.deleteSession({ session_id, apply: true });
      await t.alice.createSession({ session_id, title: "A task", visibility: "private" });
    }
    await (await startTask(t.alice, { session_id: unasked })).say("quince jelly");
    await t.alice.updateSession({ session_id: shared, visibility: "project" });
    await t.alice.deleteSession({ session_id: revived, apply: true });
    await t.alice.createSession({ session_id: revived, title: "Again", visibility: "private", revive: true });

    expect(await restoreLost()).toMatchObject({ removed: [unasked] });
    await expect(t.alice.createSession({ session_id: unasked, title: "A task" })).rejects.toMatchObject({
      code: "gone",
    });
    expect(await tablesHolding(t.store.db, "quince")).toEqual([]);
  });

  test("what was erased after the backup does not come back with it", async () => {
    const session_id = randomId("sess");
    const turns = [message("pin 90417"), message("the key is marmalade")];
    await (await capture(lost.alice, session_id, turns)).say("only here: marmalade");
    await addArtifact(lost.alice, session_id, "marmalade");

    await capture(t.alice, session_id, turns);
    await t.alice.erase({ session_id, text: "marmalade", apply: true });
    await t.alice.erase({ session_id, event_id: turns[0]!.event_id, apply: true });
    await restoreLost();
    expect(await textsOf(t.alice, session_id)).toEqual(["[erased]", "the key is [erased]", "only here: [erased]"]);
    expect(await tablesHolding(t.store.db, "marmalade")).toEqual([]);
    expect((await t.alice.scrubTexts({ session_id, texts: ["marmalade"] })).texts).toEqual(["[erased]"]);
  });
});
