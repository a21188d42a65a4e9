import { sql } from "kysely";
import { richSession, saveSnapshot } from "../testing/rich-session.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, message, startTask, textsOf, type User } from "../testing/test-store.ts";
import { runScheduledRetention } from "./prune.ts";

describeStore((t) => {
  let admin: User;
  beforeAll(async () => void (admin = await t.user("root", { role: "admin" })));

  async function sessionAged(days: number, status: "active" | "completed" | "archived", snapshot = false) {
    const { session_id } = await startTask(t.alice);
    if (snapshot) await saveSnapshot(t.alice, session_id, "state");
    await t.alice.updateSession({ session_id, status });
    await sql`update branches set written_at = now() - ${days} * interval '1 day' where session_id = ${session_id}`.execute(
      t.store.db,
    );
    return session_id;
  }
  const ids = (sessions: { session_id: string }[]) => sessions.map(({ session_id }) => session_id).sort();
  const exists = (session_id: string) => t.alice.getSession({ session_id }).then(Boolean, () => false);

  test("prune previews, then removes only what is past its retention, and spares snapshots unless told", async () => {
    const old = [await sessionAged(181, "completed"), await sessionAged(91, "archived")].sort();
    const kept = [
      await sessionAged(179, "completed"),
      await sessionAged(89, "archived"),
      await sessionAged(999, "active"),
    ];
    const withSnapshot = await sessionAged(999, "completed", true);

    const preview = await admin.prune({});
    expect([ids(preview.sessions), ids(preview.spared)]).toEqual([old, [withSnapshot]]);
    expect(await exists(old[0]!)).toBe(true);
    expect(ids((await admin.prune({ apply: true })).sessions)).toEqual(old);
    expect(await Promise.all([...old, ...kept, withSnapshot].map(exists))).toEqual([
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
    expect(ids((await admin.prune({ apply: true, include_snapshots: true })).sessions)).toEqual([withSnapshot]);
  });

  test("scheduled retention is off until it is turned on, and then archives idle sessions too", async () => {
    const [expired, idle] = [await sessionAged(200, "completed"), await sessionAged(31, "active")];
    await admin.setSetting({ key: "retention.idle_archive_days", value: 30 });
    await runScheduledRetention(t.store);
    expect(await exists(expired)).toBe(true);

    await admin.setSetting({ key: "retention.scheduled", value: true });
    await runScheduledRetention(t.store);
    expect(await exists(expired)).toBe(false);
    expect((await t.alice.getSession({ session_id: idle })).status).toBe("archived");
  });

  test("a deleted session leaves only its tombstone", async () => {
    const bob = await t.user("bob");
    const { session_id } = await richSession(t.alice, bob);
    await t.runJobs();
    await t.alice.expand({ session_id, query: "cart" });
    await expect(bob.deleteSession({ session_id, apply: true })).rejects.toMatchObject({ code: "denied" });
    await expect(t.alice.deleteSession({ session_id, apply: true })).rejects.toMatchObject({ code: "lease_held" });
    await bob.releaseLease({ session_id, branch: "main", agent: "codex" });

    await t.alice.deleteSession({ session_id, apply: true });
    expect(await tablesHolding(t.store.db, session_id)).toEqual(["tombstones"]);
  });

  test("neither a late record nor a new import revives a session unasked, even through a server that had it cached", async () => {
    const { session_id, run_id } = await startTask(t.alice);
    const elsewhere = await t.user("alice", {}, await t.secondServer());
    const late = () => elsewhere.appendEvents({ session_id, run_id, events: [message("late")], late: true });
    await late();
    await t.alice.deleteSession({ session_id, apply: true });

    await expect(t.alice.createSession({ session_id, title: "again" })).rejects.toMatchObject({ code: "gone" });
    await expect(t.alice.getSession({ session_id })).rejects.toMatchObject({ code: "gone" });
    await t.alice.createSession({ session_id, title: "again", revive: true });
    await (await startTask(t.alice, { session_id, run_id })).say("new");
    await late();
    expect(await textsOf(t.alice, session_id)).toEqual(["new", "late"]);
    expect((await t.alice.verify({ session_id })).valid).toBe(true);
  });

  test("an archived session takes only late records, and a new run reopens a completed one", async () => {
    const { session_id, run_id, say } = await startTask(t.alice);
    await t.alice.updateSession({ session_id, status: "archived" });
    await expect(say("refused")).rejects.toThrow("is archived");
    await t.alice.appendEvents({ session_id, run_id, events: [message("late")], late: true });

    await t.alice.updateSession({ session_id, status: "completed" });
    await startTask(t.alice, { session_id });
    expect((await t.alice.getSession({ session_id })).status).toBe("active");
  });
});
