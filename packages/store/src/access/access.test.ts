import { addArtifact, saveSnapshot } from "../testing/rich-session.ts";
import { tablesHolding } from "../testing/tables.ts";
import { describeStore, message, startTask, type User } from "../testing/test-store.ts";
import { authenticate } from "./authenticate.ts";

const notFound = { code: "not_found" };
const denied = { code: "denied" };

describeStore((t) => {
  const sees = async (user: User, session_id: string) => {
    const listed = (await user.listSessions({ all: true, limit: 1000 })).sessions.some(
      (session) => session.session_id === session_id,
    );
    const opens = await user.getSession({ session_id }).then(Boolean, () => false);
    const completes = (await user.completeId({ prefix: session_id.slice(0, 20) })).ids.length > 0;
    expect([opens, completes]).toEqual([listed, listed]);
    return listed;
  };

  test("a private session is its owner's alone, admins included, until it is handed off or shared", async () => {
    const [bob, admin] = [await t.user("bob"), await t.user("root", { role: "admin" })];
    const { session_id } = await startTask(t.alice, {}, { visibility: "private" });
    expect([await sees(bob, session_id), await sees(admin, session_id)]).toEqual([false, false]);

    await t.alice.handOff({ session_id, to: "bob" });
    expect([await sees(bob, session_id), await sees(admin, session_id)]).toEqual([true, false]);
    expect((await bob.listSessions({ for_me: true })).sessions).toMatchObject([
      { session_id, handoff: { from: "alice" } },
    ]);
    await expect(bob.updateSession({ session_id, visibility: "project" })).rejects.toMatchObject(denied);
    await startTask(bob, { session_id });
    expect((await bob.listSessions({ for_me: true })).sessions).toEqual([]);

    await t.alice.updateSession({ session_id, visibility: "private" });
    expect(await sees(bob, session_id)).toBe(false);
    await admin.transferSession({ session_id, to: "bob" });
    expect([await sees(bob, session_id), await sees(t.alice, session_id)]).toEqual([true, false]);
  });

  test("a token for another project finds nothing, by any id", async () => {
    const outsider = await t.user("outsider", { projects: ["other"] });
    const { session_id, run_id } = await startTask(t.alice, {}, { project: "shop" });
    const { artifact_id } = await addArtifact(t.alice, session_id, "notes");
    const { snapshot_id, sha256 } = await saveSnapshot(t.alice, session_id, "state");

    expect(await sees(outsider, session_id)).toBe(false);
    await expect(outsider.appendToRun({ run_id, events: [message("hi")] })).rejects.toMatchObject(notFound);
    await expect(outsider.getArtifact({ artifact_id })).rejects.toMatchObject(notFound);
    await expect(outsider.loadSnapshot({ snapshot_id, expect_hash: sha256 })).rejects.toMatchObject(notFound);
    await expect(outsider.createSession({ session_id, title: "mine", project: "other" })).rejects.toMatchObject(
      notFound,
    );
    await expect(outsider.createSession({ title: "mine", project: "shop" })).rejects.toMatchObject(denied);
    expect((await outsider.verify({})).sessions).toBe(0);
  });

  test("nobody writes into another's run", async () => {
    const { session_id, run_id, say } = await startTask(t.alice);
    await say("cached");
    await expect(
      (await t.user("bob")).appendEvents({ session_id, run_id, events: [message("forged")] }),
    ).rejects.toMatchObject(denied);
  });

  test("a snapshot loads only for its saver and those granted it, and a terminal one has no successor", async () => {
    const [bob, admin] = [await t.user("bob"), await t.user("root", { role: "admin" })];
    const { session_id } = await startTask(t.alice);
    const { snapshot_id, sha256 } = await saveSnapshot(t.alice, session_id, "state", { terminal: true });
    const load = (user: User) => user.loadSnapshot({ snapshot_id, expect_hash: sha256 });

    await expect(load(admin)).rejects.toMatchObject(denied);
    await expect(bob.grantSnapshot({ snapshot_id, user: "bob" })).rejects.toMatchObject(denied);
    await t.alice.grantSnapshot({ snapshot_id, user: "bob" });
    expect(atob((await load(bob)).content_base64)).toBe("state");
    await t.alice.revokeSnapshot({ snapshot_id, user: "bob" });
    await expect(load(bob)).rejects.toMatchObject(denied);
    await expect(t.alice.createBranch({ session_id, name: "again", snapshot_id })).rejects.toThrow("terminal");
    await expect(saveSnapshot(t.alice, session_id, "next", { parent_snapshot_id: snapshot_id })).rejects.toThrow(
      "terminal",
    );
  });

  test("a token is stored hashed, and stops working when it is revoked, expires or its user is disabled", async () => {
    const admin = await t.user("root", { role: "admin" });
    const create = (options = {}) =>
      admin.createToken({ user: "dana", role: "reader", projects: ["shop"], ...options });
    const [revoked, disabled, expired] = [await create(), await create(), await create({ expires_days: 1e-12 })];
    expect(await authenticate(t.store, revoked.token)).toMatchObject({
      user: "dana",
      role: "reader",
      projects: ["shop"],
      direct: false,
    });
    expect(await tablesHolding(t.store.db, revoked.token.slice(4))).toEqual([]);

    await admin.revokeToken({ token_id: revoked.token_id });
    await expect(authenticate(t.store, revoked.token)).rejects.toMatchObject({ code: "unauthenticated" });
    await expect(authenticate(t.store, expired.token)).rejects.toMatchObject({ code: "unauthenticated" });
    await authenticate(t.store, disabled.token);
    await admin.disableUser({ user: "dana" });
    await expect(authenticate(t.store, disabled.token)).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test("the last admin can neither be disabled nor revoke their last token, even in a race", async () => {
    const operator = await t.user("operator", { role: "admin", direct: true });
    for (const { token_id } of (await operator.listTokens({})).tokens) await operator.revokeToken({ token_id });
    await t.user("lead", { role: "admin", projects: ["shop"] });
    const [ana, ben] = [await t.user("ana", { role: "admin" }), await t.user("ben", { role: "admin" })];
    const liveAdmins = async () =>
      (await operator.listTokens({})).tokens.filter((each) => !each.revoked_at && !each.projects);

    await Promise.allSettled([ana.disableUser({ user: "ben" }), ben.disableUser({ user: "ana" })]);
    const [{ user, token_id }] = await liveAdmins();
    await expect(ana.disableUser({ user })).rejects.toThrow("last admin");
    await expect(ana.revokeToken({ token_id })).rejects.toThrow("last admin");
    expect(await liveAdmins()).toHaveLength(1);
  });

  test("an admin who is limited to projects cannot reach beyond them", async () => {
    const limited = await t.user("lead", { role: "admin", projects: ["shop"] });
    await expect(limited.createToken({ user: "lead", role: "admin" })).rejects.toMatchObject(denied);
    await expect(limited.prune({})).rejects.toMatchObject(denied);
  });

  test("the list finds the sessions that stopped for a reason, however many newer ones there are", async () => {
    const task = await startTask(t.alice, {}, { project: "stops" });
    await task.append({
      event_id: message("").event_id,
      type: "run.finished",
      status: "partial",
      stop_reason: "usage_limit",
    });
    await startTask(t.alice, {}, { project: "stops", title: '"stop_reason":"usage_limit"' });
    const { sessions } = await t.alice.listSessions({
      project: "stops",
      stop_reason: ["context_full", "usage_limit"],
      limit: 1,
    });
    expect(sessions).toMatchObject([{ session_id: task.session_id }]);
  });

  test("pages of the list neither skip nor repeat a session", async () => {
    const at = "2020-01-01T00:00:00.000Z";
    const made = await Promise.all(
      Array.from({ length: 5 }, () => t.alice.createSession({ title: "t", project: "paged", at })),
    );
    const first = await t.alice.listSessions({ project: "paged", limit: 3 });
    const second = await t.alice.listSessions({ project: "paged", limit: 3, after: first.next! });
    const ids = (sessions: { session_id: string }[]) => sessions.map(({ session_id }) => session_id).sort();
    expect(ids([...first.sessions, ...second.sessions])).toEqual(ids(made));
    expect(second.next).toBeNull();
  });
});
