import { CHECKPOINT_VERSION, emptyCheckpoint, foldEvents } from "@agent-continuity/core/checkpoint/fold";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { sql } from "kysely";
import { openLine } from "../log/read.ts";
import { migrate } from "../migrations/migrate.ts";
import { randomId } from "../random.ts";
import { richSession } from "../testing/rich-session.ts";
import { dumpTables } from "../testing/tables.ts";
import { describeStore, logOf, message, startTask } from "../testing/test-store.ts";
import { CHECKPOINT_SPACING, currentCheckpoint } from "./checkpoints.ts";
import { isWorthKeeping } from "./compact.ts";
import { laggingBranches } from "./lag.ts";
import { projectBranch } from "./project.ts";

const steps = (count: number) => Array.from({ length: count }, (_, n) => `Step ${n}.`);

describeStore((t, kind) => {
  async function expectCurrent(session_id: string, branch?: string) {
    const read = await currentCheckpoint(t.store, await openLine(t.store.db, t.alice.caller, { session_id, branch }));
    expect(canonicalJson(read)).toBe(
      canonicalJson(foldEvents(emptyCheckpoint(), await logOf(t.alice, session_id, branch))),
    );
  }

  test("a read gives the whole fold with the worker stopped, behind or done, on forks from the past too", async () => {
    const task = await startTask(t.alice);
    const { session_id } = task;
    await task.say(...steps(600));
    await t.alice.createBranch({ session_id, name: "before-any-job", position: 550 });
    await expectCurrent(session_id, "before-any-job");

    await Promise.all([projectBranch(t.store, task), projectBranch(t.store, task)]);
    await expectCurrent(session_id, "main");
    await task.say("One more.");
    await expectCurrent(session_id, "main");
    await t.runJobs();
    await t.alice.createBranch({ session_id, branch: "main", name: "after-the-jobs", position: 505 });
    await expectCurrent(session_id, "after-the-jobs");
  });

  test("checkpoints that an earlier version made are made again", async () => {
    const task = await startTask(t.alice);
    await task.say(...steps(600));
    await t.runJobs();
    for (const table of ["projections", "checkpoints"] as const) {
      const old = { checkpoint_version: 6, checkpoint: '{"position":500}' };
      await t.store.db.updateTable(table).set(old).where("session_id", "=", task.session_id).execute();
    }
    await t.alice.createBranch({ session_id: task.session_id, name: "fork", position: 550 });
    await expectCurrent(task.session_id, "fork");
    await expectCurrent(task.session_id, "main");
    expect(await projectBranch(t.store, task)).toBe(false);
  });

  test("a read that folds a long tail saves its work, and the sweep finds what is left", async () => {
    const task = await startTask(t.alice);
    await task.say(...steps(100));
    await expectCurrent(task.session_id);
    const row = await t.store.db
      .selectFrom("projections")
      .selectAll()
      .where("session_id", "=", task.session_id)
      .executeTakeFirst();
    expect(row).toMatchObject({ position: 102, indexed_position: 0 });
    expect(await laggingBranches(t.store)).toContainEqual({
      session_id: task.session_id,
      branch_id: task.branch_id,
      lag: 102,
    });
    await t.runJobs();
    expect(await laggingBranches(t.store)).toEqual([]);
  });

  const projectionOf = ({ session_id }: { session_id: string }) =>
    t.store.db.selectFrom("projections").selectAll().where("session_id", "=", session_id).executeTakeFirstOrThrow();

  test("a branch that cannot be folded is indexed to its head, and only then does its job fail", async () => {
    const task = await startTask(t.alice);
    await task.say(...steps(600));
    const change = (checkpoint: string | null) =>
      t.store.db
        .updateTable("projections")
        .set({ checkpoint_version: CHECKPOINT_VERSION, checkpoint })
        .where("session_id", "=", task.session_id)
        .execute();
    await change("{");

    expect(await projectBranch(t.store, task)).toBe(true);
    await expect(projectBranch(t.store, task)).rejects.toThrow(/JSON/);
    expect(await projectionOf(task)).toMatchObject({ position: 0, indexed_position: 602, index_behind: false });

    await change(null);
    await t.runJobs();
    expect(await projectionOf(task)).toMatchObject({ position: 602 });
    await expectCurrent(task.session_id);
  });

  // The embedded engine has no second connection to get in between with.
  const withTwoConnections = kind === "postgres" ? test : test.skip;

  withTwoConnections(
    "what a job read just before an erasure reaches neither the checkpoint nor the index",
    async () => {
      const task = await startTask(t.alice);
      await task.say("Never mention the okapi.");
      let erasure: Promise<unknown> | undefined;
      const db = t.store.db.withPlugin({
        transformQuery: ({ node }) => node,
        async transformResult({ result }) {
          if (result.rows.some((row) => "body" in row))
            await (erasure ??= t.alice.erase({ session_id: task.session_id, text: "okapi", apply: true }));
          return result;
        },
      });

      while (await projectBranch({ ...t.store, db }, task));
      expect((await projectionOf(task)).checkpoint).toContain("Never mention the [erased].");
      expect((await t.alice.search({ query: "okapi" })).hits).toEqual([]);
    },
  );

  test("compaction summarises a finished run", async () => {
    const task = await startTask(t.alice);
    await task.append(message("Fix the cart."), message("The total is fixed.", "message.assistant"), {
      event_id: randomId("evt"),
      type: "run.finished",
      status: "completed",
    });
    await t.runJobs();
    expect((await t.alice.listRuns({ session_id: task.session_id })).runs[0]!.summary).toContain("The total is fixed");
  });

  test("a rebuild makes every projection again, equal to before, from the log alone", async () => {
    await richSession(t.alice, await t.user("bob"));
    await t.runJobs();
    const projections = async () => {
      await sql`update projections set generation = 0`.execute(t.store.db);
      const { cursors: _cursors, ...tables } = await dumpTables(t.store.db);
      return tables;
    };
    const admin = await t.user("root", { role: "admin" });
    const before = await projections();

    await sql`truncate sessions, branches, runs, projections, checkpoints, run_summaries, passages`.execute(t.store.db);
    expect((await admin.rebuild({})).failed).toEqual([]);
    expect(await projections()).toEqual(before);
  });

  test("appends go on during a rebuild", async () => {
    const task = await startTask(t.alice);
    const rebuilding = (await t.user("root", { role: "admin" })).rebuild({});
    for (const step of steps(20)) await task.say(step);
    expect((await rebuilding).failed).toEqual([]);
    await expectCurrent(task.session_id);
    expect(await t.alice.verify({ session_id: task.session_id })).toMatchObject({ valid: true, events: 22 });
  });

  test("an older program refuses a newer schema", async () => {
    await sql`insert into kysely_migration values ('9999-future', '2030-01-01T00:00:00.000Z')`.execute(t.store.db);
    await expect(migrate(t.store.db)).rejects.toThrow("9999-future, from a newer agent-continuity");
  });
});

test("thinning keeps few checkpoints, and the same ones however often it runs", () => {
  const head = 200 * CHECKPOINT_SPACING;
  const all = Array.from({ length: 200 }, (_, n) => (n + 1) * CHECKPOINT_SPACING);
  const stepwise = all.reduce<number[]>(
    (kept, made) => [...kept, made].filter((position) => isWorthKeeping(position, made)),
    [],
  );
  expect(stepwise).toEqual(all.filter((position) => isWorthKeeping(position, head)));
  expect(stepwise.length).toBeLessThan(30);
  expect(stepwise.slice(-8)).toEqual(all.slice(-8));
});
