import { eventually } from "@agent-continuity/tests/eventually";
import { randomId } from "../random.ts";
import { addArtifact } from "../testing/rich-session.ts";
import { describeStore, logOf, message, startTask, textsOf } from "../testing/test-store.ts";

describeStore((t) => {
  const leaseOn = async (session_id: string) => (await t.alice.getSession({ session_id })).lease;
  const expiry = (session_id: string) => eventually(async () => expect(await leaseOn(session_id)).toBeNull());

  test("of 20 racing for a lease through two servers, one wins", async () => {
    const { session_id } = await startTask(t.alice);
    const servers = [t.alice, await t.user("alice", {}, await t.secondServer())];
    const race = await Promise.allSettled(
      Array.from({ length: 20 }, (_, n) => servers[n % 2]!.acquireLease({ session_id, agent: `agent-${n}` })),
    );
    expect(race.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    expect(race.filter((outcome: any) => outcome.reason?.code === "lease_held")).toHaveLength(19);
  });

  test("another writer is told who holds the branch and until when, even by a server that had it cached", async () => {
    const task = await startTask(t.alice);
    await task.say("cached");
    const bob = await t.user("bob", {}, await t.secondServer());
    const lease = await bob.acquireLease({ session_id: task.session_id, agent: "codex" });
    await expect(task.say("refused")).rejects.toThrow(`leased to codex (bob) until ${lease.expires_at}`);

    await bob.releaseLease({ session_id: task.session_id, agent: "codex" });
    await task.say("admitted");
    expect(await textsOf(t.alice, task.session_id)).toEqual(["cached", "admitted"]);
  });

  test("a write with no run passes for the holder's user only, and a fork inherits no lease", async () => {
    const { session_id } = await startTask(t.alice);
    const bob = await t.user("bob");
    await t.alice.acquireLease({ session_id, agent: "codex" });
    await addArtifact(t.alice, session_id, "mine");
    await expect(addArtifact(bob, session_id, "his")).rejects.toMatchObject({ code: "lease_held" });
    await expect(bob.updateSession({ session_id, status: "completed" })).rejects.toMatchObject({ code: "lease_held" });
    await expect(bob.releaseLease({ session_id, agent: "codex" })).rejects.toMatchObject({ code: "lease_held" });
    expect((await bob.createBranch({ session_id, name: "his" })).lease).toBeNull();
  });

  test("a holder's writes renew its lease, even past its length if nobody took over", async () => {
    const task = await startTask(t.alice);
    await t.alice.acquireLease({ session_id: task.session_id, agent: "claude", ttl_seconds: 1 });
    await expiry(task.session_id);
    await task.say("still here");
    const [branch] = await t.store.db
      .selectFrom("branches")
      .selectAll()
      .where("session_id", "=", task.session_id)
      .execute();
    const last = (await logOf(t.alice, task.session_id)).at(-1)!;
    expect([last.type, branch!.renewed_at.toISOString()]).toEqual(["message.user", last.recorded_at]);
  });

  test("a dead holder's lease ends on the record when another writes, and its run is fenced", async () => {
    const dead = await startTask(t.alice);
    const { session_id } = dead;
    await t.alice.acquireLease({ session_id, agent: "claude", ttl_seconds: 1 });
    await expiry(session_id);
    await startTask(await t.user("bob"), { session_id, agent: "codex" });
    expect((await logOf(t.alice, session_id)).at(-2)).toMatchObject({
      type: "lease.ended",
      reason: "expired",
      author: "bob",
    });
    await expect(dead.say("back")).rejects.toMatchObject({ code: "fenced" });
  });

  test("a run that lost its lease stays fenced, even when the new holder has the same name", async () => {
    const old = await startTask(t.alice);
    const { session_id } = old;
    await t.alice.acquireLease({ session_id, agent: "claude" });
    await old.say("before");
    const takeover = { session_id, agent: "claude", force: true, lease_id: randomId("lease") };
    await t.alice.acquireLease(takeover);
    const next = await startTask(t.alice, { session_id });
    await t.alice.acquireLease(takeover);

    await next.say("after");
    await t.alice.releaseLease({ session_id, agent: "claude" });
    await expect(old.say("stale")).rejects.toMatchObject({ code: "fenced" });
    expect((await t.alice.listRuns({ session_id })).runs.map((run) => run.fenced)).toEqual([true, false]);
  });

  test("late records land in order on one side branch, forked where their run last wrote", async () => {
    const { session_id, run_id, say } = await startTask(t.alice);
    await say("online");
    const bob = await t.user("bob");
    await bob.acquireLease({ session_id, agent: "codex" });
    await (await startTask(bob, { session_id, agent: "codex" })).say("bob's");
    for (const text of ["late one", "late two"])
      await t.alice.appendEvents({ session_id, run_id, events: [message(text)], late: true });

    const { branches } = await t.alice.listBranches({ session_id });
    expect(branches).toMatchObject([{ name: "main" }, { name: `late-${run_id.slice(0, 12)}`, reason: "late" }]);
    expect(await textsOf(t.alice, session_id, branches[1]!.name)).toEqual(["online", "late one", "late two"]);
    expect(await textsOf(t.alice, session_id)).toEqual(["online", "bob's"]);
  });

  test("a fork is no way round a colleague's lease to end the session", async () => {
    const forker = await t.user("forker");
    const { session_id } = await startTask(t.alice);
    await t.alice.acquireLease({ session_id, agent: "claude" });
    await forker.createBranch({ session_id, name: "mine", switch: true });

    for (const status of ["completed", "archived"] as const) {
      await expect(forker.updateSession({ session_id, status })).rejects.toMatchObject({ code: "lease_held" });
    }
    expect(await t.alice.updateSession({ session_id, status: "completed" })).toMatchObject({ status: "completed" });
  });
});
