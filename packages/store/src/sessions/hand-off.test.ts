import { randomId } from "../random.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, logOf, startTask, type User } from "../testing/test-store.ts";

describeStore((t) => {
  async function waits(user: User, session_id: string) {
    const { sessions } = await user.listSessions({ for_me: true, all: true });
    const isListed = sessions.some((session) => session.session_id === session_id);
    expect((await user.getSession({ session_id })).handoff !== null).toBe(isListed);
    return isListed;
  }

  test("a handoff that is declined goes back to its sender, who can dismiss it", async () => {
    const [bob, carol] = [await t.user("bob"), await t.user("carol")];
    const { session_id } = await startTask(t.alice);
    const { handoff } = await t.alice.handOff({ session_id, to: "bob", note: "One test fails" });
    await carol.acquireLease({ session_id, agent: "codex" });
    for (const answer of ["accepted", "declined", "dismissed"] as const) {
      await expect(carol.answerHandoff({ session_id, answer })).rejects.toMatchObject({ code: "denied" });
    }

    await bob.answerHandoff({ session_id, answer: "declined", note: "On holiday", offered_at: handoff!.at });
    const admin = await t.user("operator", { role: "admin" });
    await admin.rebuild({});
    expect((await t.alice.listSessions({ for_me: true })).sessions).toMatchObject([
      { session_id, handoff: { from: "bob", to: "alice", note: "On holiday", answer: "declined" } },
    ]);
    expect((await bob.listSessions({ for_me: true })).sessions).toEqual([]);
    expect((await bob.getCheckpoint({ session_id })).checkpoint.handoff).toBeUndefined();

    await admin.erase({ session_id, text: "On holiday", apply: true });
    expect(await tablesHolding(t.store.db, "On holiday")).toEqual([]);

    const late = { session_id, answer: "dismissed", offered_at: "2020-01-01T00:00:00Z" } as const;
    await expect(t.alice.answerHandoff(late)).rejects.toThrow("no longer waiting");
    await t.alice.answerHandoff({ session_id, answer: "dismissed" });
    expect(await waits(t.alice, session_id)).toBe(false);
  });

  test("an open handoff is the first taker's, and waits for them until they begin", async () => {
    const [bob, carol] = [await t.user("bob"), await t.user("carol")];
    const { session_id } = await startTask(t.alice);
    await t.alice.handOff({ session_id });
    const accept = (user: User) => user.answerHandoff({ session_id, answer: "accepted" });

    await Promise.all([accept(bob), accept(bob)]);
    await expect(accept(carol)).rejects.toMatchObject({ code: "denied" });
    expect((await logOf(bob, session_id)).filter(({ type }) => type === "handoff.answered")).toHaveLength(1);
    expect(await waits(bob, session_id)).toBe(true);
    await startTask(bob, { session_id });
    expect(await waits(bob, session_id)).toBe(false);
  });

  test("someone who could not carry the task on is refused, and nothing changes", async () => {
    const admin = await t.user("root", { role: "admin" });
    await t.user("reader", { role: "reader" });
    await t.user("outsider", { projects: ["other"] });
    await t.user("left");
    await admin.disableUser({ user: "left" });
    await admin.createToken({ user: "mixed", role: "reader", projects: ["shop"] });
    await admin.createToken({ user: "mixed", role: "writer", projects: ["other"] });
    const { session_id } = await startTask(t.alice, {}, { project: "shop" });
    const before = await logOf(t.alice, session_id);

    const reasons = {
      nobody: "not found",
      left: "disabled",
      reader: "only read",
      outsider: "no access",
      mixed: "only read",
    };
    for (const [to, reason] of Object.entries(reasons)) {
      await expect(t.alice.checkRecipient({ project: "shop", to })).rejects.toThrow(reason);
      for (const dry_run of [true, false])
        await expect(t.alice.handOff({ session_id, to, dry_run })).rejects.toThrow(reason);
    }
    expect(await t.alice.handOff({ session_id, to: "root", dry_run: true })).toMatchObject({ handoff: null });
    expect(await logOf(t.alice, session_id)).toEqual(before);
  });

  test.each(["completed", "archived"] as const)("it no longer waits once the session is %s", async (status) => {
    const bob = await t.user("bob");
    const { session_id } = await startTask(t.alice);
    await t.alice.handOff({ session_id, to: "bob" });
    await t.alice.updateSession({ session_id, status });
    expect(await waits(bob, session_id)).toBe(false);
    await t.alice.updateSession({ session_id, status: "active" });
    expect(await waits(bob, session_id)).toBe(false);
  });

  test("a colleague who carries its branch on takes it, and the sender's own turns do not", async () => {
    const [bob, carol] = [await t.user("bob"), await t.user("carol")];
    const { session_id } = await startTask(t.alice);
    await t.alice.handOff({ session_id, to: "bob" });
    await startTask(t.alice, { session_id });
    await carol.createBranch({ session_id, name: "aside" });
    await startTask(carol, { session_id, branch: "aside" });
    expect(await waits(bob, session_id)).toBe(true);

    await startTask(carol, { session_id, branch: "main" });
    expect(await waits(bob, session_id)).toBe(false);
  });

  test("finished work that is handed back waits, until a turn in the receiver's old window", async () => {
    const bob = await t.user("bob");
    const { session_id, append } = await startTask(t.alice);
    const finish = (at?: string) =>
      append({ event_id: randomId("evt"), type: "run.finished", status: "completed", at });
    await bob.updateSession({ session_id, status: "completed" });
    expect(await bob.handOff({ session_id, to: "alice" })).toMatchObject({ status: "active" });

    await finish("2020-01-01T00:00:00.000Z");
    expect(await waits(t.alice, session_id)).toBe(true);
    await finish();
    expect(await waits(t.alice, session_id)).toBe(false);
  });
});
