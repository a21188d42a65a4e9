import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { twinId } from "@agent-continuity/core/ids";
import { sql } from "kysely";
import { backUp } from "../archive/backup.ts";
import { restore } from "../archive/restore.ts";
import { randomId } from "../random.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, startTask, TestStore, type User } from "../testing/test-store.ts";

describeStore((t) => {
  let bob: User;
  let admin: User;
  let project: string;
  beforeAll(async () => {
    [bob, admin] = [await t.user("bob"), await t.user("root", { role: "admin" })];
  });
  beforeEach(() => void (project = randomId("sess")));

  const add = (text: string, more = {}) => t.alice.addNote({ project, text, ...more });
  const notesOf = async (user: User) => (await user.listNotes({ project })).notes.map(({ text }) => text);
  const offersTo = async (user: User) => (await user.listOfferedRules({ project })).offers;
  const taskSaying = async (user: User, text: string, session = {}) => {
    const task = await startTask(user, {}, { project, ...session });
    await task.say(text);
    return task;
  };

  test("a note is stored once, is no task, and stays within its project", async () => {
    const note_id = randomId("note");
    await add("Use pnpm.", { note_id });
    expect([await add("Use pnpm.", { note_id }), await add(" use  pnpm")]).toMatchObject([
      { id: note_id, created: true },
      { id: note_id, created: false },
    ]);
    expect(await notesOf(bob)).toEqual(["Use pnpm."]);
    expect((await bob.listSessions({ project, all: true })).sessions).toEqual([]);
    expect((await bob.search({ query: "note", project })).hits).toEqual([]);
    await expect(startTask(bob, { session_id: twinId("sess", note_id) })).rejects.toThrow("not a task's");

    const outsider = await t.user("eve", { projects: ["other"] });
    expect(await notesOf(outsider)).toEqual([]);
    await expect(outsider.addNote({ project, text: "Use pnpm." })).rejects.toMatchObject({ code: "denied" });
    await expect(outsider.forgetNote({ note_id })).rejects.toMatchObject({ code: "not_found" });
    const { session_id } = await startTask(bob);
    await expect(bob.forgetNote({ note_id: twinId("note", session_id) })).rejects.toMatchObject({ code: "not_found" });
  });

  test("a proposal is the agent's until a person confirms it, and a private one reaches nobody before that", async () => {
    const { session_id } = await startTask(t.alice, {}, { project });
    const told = async (user: User) => ((await user.resume({ session_id })) as any).checkpoint.project_notes;
    const open = await add("Tests need Redis", { by: "agent" });
    const hidden = await add("The buyer is Initech", { by: "agent", private: true });
    expect(await notesOf(bob)).toEqual(["Tests need Redis"]);
    expect(await told(t.alice)).toEqual([{ text: "Tests need Redis", author: "alice", proposed: true }]);
    await expect(bob.updateNote({ note_id: hidden.id })).rejects.toMatchObject({ code: "not_found" });
    await expect(bob.forgetNote({ note_id: open.id, by: "agent" })).rejects.toMatchObject({ code: "denied" });

    await bob.addNote({ project, text: "Tests need Redis" });
    await t.alice.updateNote({ note_id: hidden.id });
    expect(await told(bob)).toEqual([
      { text: "The buyer is Initech", author: "alice" },
      { text: "Tests need Redis", author: "bob" },
    ]);
    await expect(t.alice.updateNote({ note_id: hidden.id, text: "x", by: "agent" })).rejects.toThrow("An agent");
  });

  test("rewording a private proposal shares the new words alone", async () => {
    const { id } = await add("Initech pays late, so retry invoices", { by: "agent", private: true });
    const shared = await t.alice.updateNote({ note_id: id, text: "Retry invoices" });
    expect(await notesOf(t.alice)).toEqual(["Retry invoices"]);
    expect(JSON.stringify(await bob.readLog({ session_id: twinId("sess", shared.id) }))).not.toContain("Initech");
    await expect(bob.readLog({ session_id: twinId("sess", id) })).rejects.toMatchObject({ code: "not_found" });
  });

  test("an agent in a loop is stopped, and a person is not", async () => {
    for (let n = 0; n < 20; n++) await add(`Idea ${n}`, { by: "agent" });
    await expect(add("One more", { by: "agent" })).rejects.toMatchObject({ code: "limit_exceeded" });
    expect(await add("One more")).toMatchObject({ created: true });
  });

  test("erasure, rebuild, verify, prune and backup cover notes", async () => {
    const [partly, wholly, forgotten] = [await add("Log in with hunter2222"), await add("Oops"), await add("Old")];
    await bob.updateNote({ note_id: partly.id });
    await t.alice.eraseEverywhere({ text: "hunter2222", apply: true });
    const session_id = twinId("sess", wholly.id);
    const [, written] = (await t.alice.readLog({ session_id })).events;
    await t.alice.erase({ session_id, event_id: written!.event_id, apply: true });
    await bob.forgetNote({ note_id: forgotten.id });
    expect(await tablesHolding(t.store.db, "hunter2222")).toEqual([]);

    await admin.setSetting({ key: "retention.idle_archive_days", value: 30 });
    await sql`update branches set written_at = now() - interval '999 days'
      where session_id in (select session_id from sessions where project = ${project})`.execute(t.store.db);
    expect(await admin.prune({ apply: true })).toMatchObject({
      sessions: [{ session_id: twinId("sess", forgotten.id) }],
      archived: [],
    });
    const { notes } = await bob.listNotes({ project });
    expect(notes).toMatchObject([{ text: "Log in with [erased]" }]);
    await admin.rebuild({});
    expect((await bob.listNotes({ project })).notes).toEqual(notes);
    expect(await admin.verify({})).toMatchObject({ valid: true });

    const other = await new TestStore().open("pglite");
    const owner = await other.user("root", { role: "admin", direct: true });
    const archive = await buffer(await backUp(t.store, { ...admin.caller, direct: true }));
    await restore(other.store, owner.caller, () => Readable.from([archive]), { skipExisting: false });
    expect((await owner.listNotes({ project })).notes).toEqual(notes);
    await other.close();
  });

  test("a rule is offered only to whoever repeated it, until it is a note or declined", async () => {
    const shared = await taskSaying(t.alice, "Fix the cart. Never use floats. Always run the linter.");
    await (await startTask(bob, { session_id: shared.session_id })).say("Never edit the vendor folder.");
    await taskSaying(bob, "Add tax. Never use floats.");
    expect([await offersTo(t.alice), await offersTo(bob)]).toEqual([[], []]);

    const words = "Add coupons. Please never use floats! Always run the linter. Never edit the vendor folder.";
    await taskSaying(t.alice, words, { visibility: "private" });
    const [floats, linter, ...others] = await offersTo(t.alice);
    expect([floats?.text, linter?.text, others]).toEqual(["Please never use floats!", "Always run the linter.", []]);
    expect([await offersTo(bob), await notesOf(t.alice)]).toEqual([[], []]);

    await bob.addNote({ project, text: "Money is in cents. Don't use floats for it." });
    await t.alice.declineOfferedRule({ project, offer_id: linter!.id });
    expect(await offersTo(t.alice)).toEqual([]);
  });
});
