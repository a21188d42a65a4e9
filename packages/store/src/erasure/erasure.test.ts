import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { backUp } from "../archive/backup.ts";
import { replaySession } from "../projections/replay.ts";
import { randomHex, randomId } from "../random.ts";
import { addArtifact, saveSnapshot } from "../testing/rich-session.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, logOf, message, startTask, textsOf } from "../testing/test-store.ts";

/** Something that redaction has no rule for. */
const newSecret = () => `zebra${randomHex().slice(0, 10)}`;

describeStore((t) => {
  test("erasing in an old session, renaming it or unsharing it leaves it old, also after a rebuild", async () => {
    const at = "2020-01-01T00:00:00.000Z";
    const secret = newSecret();
    const { session_id } = await t.alice.createSession({ title: `Log in with ${secret}`, at });
    await t.alice.erase({ session_id, text: secret, apply: true });
    await t.alice.updateSession({ session_id, title: "Log in", visibility: "private" });

    expect(await t.alice.getSession({ session_id })).toMatchObject({ title: "Log in", updated_at: at });
    await t.store.db.transaction().execute((db) => replaySession(db, session_id));
    expect(await t.alice.getSession({ session_id })).toMatchObject({ visibility: "private", updated_at: at });
  });

  test("erased text that was stored with a secret's marker is known again with the secret still in it", async () => {
    const said = `${newSecret()} logs in with DB_PASSWORD=${randomHex()}`;
    const task = await startTask(t.alice);
    await task.say(said);
    const { text } = (await logOf(t.alice, task.session_id)).at(-1) as { text: string };
    expect(text).toContain("[REDACTED:");
    await t.alice.erase({ session_id: task.session_id, text, apply: true });

    await task.say(said);
    expect((await logOf(t.alice, task.session_id)).at(-1)).toMatchObject({ text: "[erased]" });
  });

  test("erased text is in no table or later backup, the rest stays readable, and the chain still verifies", async () => {
    const secret = newSecret();
    const task = await startTask(t.alice, {}, { title: `Log in with ${secret}` });
    const { session_id } = task;
    await task.append(
      message(`Never share ${secret} with anyone.`),
      {
        event_id: randomId("evt"),
        type: "tool.called",
        name: "Bash",
        input: { [secret]: 1 },
        intent: { kind: "shell", command: `login ${secret}` },
      },
      message(`I used ${secret}.`, "message.assistant"),
      { event_id: randomId("evt"), type: "run.finished", status: "failed", detail: secret },
    );
    await t.alice.createBranch({ session_id, name: secret });
    await (await startTask(t.alice, { session_id })).say(`on a fork: ${secret}`);
    await addArtifact(t.alice, session_id, `notes ${secret}`, { hint: secret });
    const snapshot = await saveSnapshot(t.alice, session_id, `state ${secret}`);
    const work = {
      base_commit: null,
      head_commit: null,
      tree: "a".repeat(40),
      git_branch: null,
      unpushed_commits: 0,
      changed_files: [],
      withheld_files: [],
    };
    await t.alice.recordWorkspace({ session_id, ...work, content_base64: gzipSync(secret).toString("base64") });
    await t.alice.handOff({ session_id, note: secret });
    await t.runJobs();
    const heads = (await t.alice.listBranches({ session_id })).branches.map((branch) => branch.head_hash);
    const before = await tablesHolding(t.store.db, secret);
    expect(before).toEqual(expect.arrayContaining(["events", "blobs", "sessions", "branches", "projections"]));

    const preview = await t.alice.erase({ session_id, text: secret });
    expect(preview.blobs.map(({ type }) => type)).toEqual(["artifact.added", "snapshot.saved", "workspace.captured"]);
    expect(await tablesHolding(t.store.db, secret)).toEqual(before);

    expect(await t.alice.erase({ session_id, text: `${secret}\n`, apply: true })).toEqual({
      ...preview,
      applied: true,
    });
    expect(await tablesHolding(t.store.db, secret)).toEqual([]);
    await t.runJobs();
    expect(await tablesHolding(t.store.db, secret)).toEqual([]);
    expect((await t.alice.search({ query: secret })).hits).toEqual([]);
    const backup = await buffer(await backUp(t.store, { ...t.alice.caller, role: "admin" }));
    expect(gunzipSync(backup).toString()).not.toContain(secret);

    expect((await logOf(t.alice, session_id))[2]).toMatchObject({
      text: "Never share [erased] with anyone.",
      erased: true,
    });
    for (const expect_head of heads) expect((await t.alice.verify({ session_id, expect_head })).findings).toEqual([]);
    await expect(
      t.alice.loadSnapshot({ snapshot_id: snapshot.snapshot_id, expect_hash: snapshot.sha256 }),
    ).rejects.toMatchObject({ code: "gone" });
  });

  test("it does not come back: not under its old id, a new id, JSON escapes or in a blob, through any server", async () => {
    const secret = `${newSecret()}"\n密码`;
    const { session_id, run_id, append } = await startTask(t.alice);
    const elsewhere = await t.user("alice", {}, await t.secondServer());
    const original = message(`use ${secret}`);
    await elsewhere.appendEvents({ session_id, run_id, events: [original] });
    await t.alice.erase({ session_id, text: secret, apply: true });

    await append(original);
    await elsewhere.appendEvents({ session_id, run_id, events: [message(`${secret} twice ${secret}`)] });
    await append(message(JSON.stringify({ note: secret })));
    expect(await textsOf(t.alice, session_id)).toEqual([
      "use [erased]",
      "[erased] twice [erased]",
      '{"note":"[erased]"}',
    ]);
    await expect(addArtifact(t.alice, session_id, secret)).rejects.toThrow("was erased");
    expect((await t.alice.scrubTexts({ session_id, texts: [`a ${secret}`] })).texts).toEqual(["a [erased]"]);
  });

  test("erasing an event takes all of its text, its copies, and a title that quotes it", async () => {
    const text = `Deploy with ${newSecret()} and then tell the whole team about it.`;
    const task = await startTask(t.alice, {}, { title: `${text.slice(0, 24)}…` });
    const { session_id } = task;
    const { events } = await task.say(text, `You said: ${text}`, "unrelated");
    await t.alice.erase({ session_id, event_id: events[0]!.event_id, apply: true });

    expect(await textsOf(t.alice, session_id)).toEqual(["[erased]", "You said: [erased]", "unrelated"]);
    expect((await t.alice.getSession({ session_id })).title).toBe("[erased]");
  });

  test("one message can be erased from twice, and a text that spells a body's own words breaks nothing", async () => {
    const task = await startTask(t.alice);
    const { session_id } = task;
    await task.say("first second completed");
    await t.alice.erase({ session_id, text: "first", apply: true });
    const { kept } = await t.alice.erase({ session_id, text: "completed", apply: true });

    expect(kept).toMatchObject([{ position: 3, reason: expect.stringContaining("status") }]);
    expect((await logOf(t.alice, session_id))[2]).toMatchObject({
      text: "[erased] second [erased]",
      status: "completed",
    });
    expect((await t.alice.verify({ session_id })).findings).toEqual([]);
  });

  test("only the author or an admin may erase, and nobody else's snapshot is searched for them", async () => {
    const secret = newSecret();
    const { session_id, say } = await startTask(t.alice);
    const bob = await t.user("bob");
    await saveSnapshot(t.alice, session_id, secret);
    expect(await bob.erase({ session_id, text: secret })).toMatchObject({
      blobs: [],
      kept: [{ type: "snapshot.saved" }],
    });

    await say(secret);
    await expect(bob.erase({ session_id, text: secret, apply: true })).rejects.toMatchObject({ code: "denied" });
    await (await t.user("root", { role: "admin" })).erase({ session_id, text: secret, apply: true });
    expect(await tablesHolding(t.store.db, secret)).toEqual([]);
  });
});
