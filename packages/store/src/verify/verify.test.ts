import { addArtifact } from "../testing/rich-session.ts";
import { tamper } from "../testing/tables.ts";
import { describeStore, startTask } from "../testing/test-store.ts";

describeStore((t) => {
  /** Positions 3 to 6 are messages, 7 is an artifact, and a fork hangs from 4. */
  async function history() {
    const task = await startTask(t.alice);
    await task.say("one", "two", "three", "four");
    await addArtifact(t.alice, task.session_id, "notes");
    await t.alice.createBranch({ session_id: task.session_id, name: "trial", position: 4, switch: false });
    return task;
  }

  test.each([
    ["a changed body", [`update events set body = '{"status":"completed","text":"2"}' where AT 5`], "changed_body", 5],
    ["a body that vanished", ["update events set body = '', salt = '', erased = true where AT 5"], "changed_body", 5],
    ["a changed author", ["update events set author_id = 'usr_x' where AT 3"], "broken_chain", 3],
    ["a changed time", ["update events set occurred_at = '2001-01-01' where AT 3"], "broken_chain", 3],
    ["a missing event", ["delete from events where AT 5"], "missing_event", 5],
    ["a missing first event", ["delete from events where AT 1"], "missing_event", 1],
    ["a cut tail", ["delete from events where AT 7"], "missing_event", 7],
    [
      "two swapped events",
      [
        "update events set position = 99 where AT 5",
        "update events set position = 5 where AT 6",
        "update events set position = 6 where AT 99",
      ],
      "broken_chain",
      5,
    ],
    ["a changed blob", ["update blobs set content = 'x' where SESSION"], "changed_blob", 7],
    ["a missing blob", ["delete from blobs where SESSION"], "missing_blob", 7],
  ])("%s is named by its position", async (_name, statements, kind, position) => {
    const { session_id, branch_id } = await history();
    expect(await t.alice.verify({ session_id })).toEqual({ valid: true, sessions: 1, events: 8, findings: [] });

    const place = (statement: string) =>
      statement
        .replace("AT", `branch_id = '${branch_id}' and position =`)
        .replace("SESSION", `session_id = '${session_id}'`);
    await tamper(t.store.db, ...statements.map(place));
    const { valid, findings } = await t.alice.verify({ session_id });
    expect(valid).toBe(false);
    expect(findings[0]).toMatchObject({
      kind,
      position,
      branch_id,
      message: expect.stringContaining(`position ${position}`),
    });
  });

  test("a kept head hash shows a cut that the head's row was changed to match", async () => {
    const task = await startTask(t.alice);
    const { session_id } = task;
    await task.say("kept");
    const expect_head = (await t.alice.listBranches({ session_id })).branches[0]!.head_hash;
    await task.say("later");
    expect((await t.alice.verify({ session_id, expect_head })).valid).toBe(true);

    const ofSession = `session_id = '${session_id}'`;
    await tamper(
      t.store.db,
      `delete from events where ${ofSession} and position > 2`,
      `update branches set head_position = 2, head_hash = (select hash from events where ${ofSession} and position = 2) where ${ofSession}`,
    );
    expect((await t.alice.verify({ session_id })).valid).toBe(true);
    expect((await t.alice.verify({ session_id, expect_head })).findings).toMatchObject([{ kind: "unknown_head" }]);
  });

  test("nothing is read across a hole", async () => {
    const { session_id, branch_id } = await history();
    await tamper(t.store.db, `delete from events where branch_id = '${branch_id}' and position = 5`);
    await expect(t.alice.readLog({ session_id })).rejects.toThrow("position 5 is missing");
  });

  test("an admin's check of the whole store covers private sessions, and a colleague's does not", async () => {
    const { session_id } = await startTask(t.alice, {}, { visibility: "private" });
    await tamper(t.store.db, `delete from events where session_id = '${session_id}' and position = 2`);
    const finds = async (role: "admin" | "writer") =>
      (await (await t.user("bob", { role })).verify({})).findings.some((each) => each.session_id === session_id);
    expect([await finds("admin"), await finds("writer")]).toEqual([true, false]);
  });
});
