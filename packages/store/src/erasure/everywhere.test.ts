import { gzipSync } from "node:zlib";
import { randomHex } from "../random.ts";
import { describeStore, logOf, startTask, textsOf } from "../testing/test-store.ts";

describeStore((t) => {
  test("a text is erased wherever the caller may erase it, and no other session changes", async () => {
    const text = `zebra${randomHex().slice(0, 10)}`;
    const bob = await t.user("bob");
    const [archived, inWork, clean] = [await startTask(t.alice), await startTask(t.alice), await startTask(t.alice)];
    const [foreign, hidden] = [await startTask(bob), await startTask(bob, {}, { visibility: "private" })];
    for (const task of [archived, foreign, hidden]) await task.say(`Use ${text}`);
    await t.alice.updateSession({ session_id: archived.session_id, status: "archived" });
    await t.alice.recordWorkspace({
      session_id: inWork.session_id,
      base_commit: null,
      head_commit: null,
      tree: "a".repeat(40),
      git_branch: null,
      unpushed_commits: 0,
      changed_files: [],
      withheld_files: [],
      content_base64: gzipSync(text).toString("base64"),
    });
    const untouched = await logOf(t.alice, clean.session_id);
    const erase = async (apply: boolean) => {
      const { sessions } = await t.alice.eraseEverywhere({ text, apply });
      return Object.fromEntries(sessions.map((session) => [session.session_id, session]));
    };
    const refusal = { [foreign.session_id]: expect.objectContaining({ applied: false, refused: expect.any(String) }) };

    for (const applied of [false, true]) {
      expect(await erase(applied)).toEqual({
        [archived.session_id]: expect.objectContaining({ applied, events: [expect.anything()] }),
        [inWork.session_id]: expect.objectContaining({ applied, blobs: [expect.anything()] }),
        ...refusal,
      });
    }

    expect(await erase(false)).toEqual(refusal);
    expect(await textsOf(t.alice, archived.session_id)).toEqual(["Use [erased]"]);
    expect(await textsOf(bob, hidden.session_id)).toEqual([`Use ${text}`]);
    expect(await logOf(t.alice, clean.session_id)).toEqual(untouched);
  });

  test("a page goes on after the session that it names, and too short a text is refused at once", async () => {
    const text = `zebra${randomHex().slice(0, 10)}`;
    const tasks = [await startTask(t.alice), await startTask(t.alice)];
    for (const task of tasks) await task.say(text);
    const [after, session_id] = tasks.map((task) => task.session_id).sort();
    expect(await t.alice.eraseEverywhere({ text, after })).toMatchObject({ sessions: [{ session_id }], next: null });
    await expect(t.alice.eraseEverywhere({ text: "a" })).rejects.toMatchObject({ code: "invalid_input" });
  });
});
