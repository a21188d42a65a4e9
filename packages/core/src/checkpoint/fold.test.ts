import fc from "fast-check";
import type { LogEvent } from "../events/event.ts";
import { canonicalJson } from "../json/canonical.ts";
import { LIMITS } from "../limits.ts";
import { viewOf } from "../packet/testing/packets.ts";
import { anyHistory } from "../testing/any-history.ts";
import { history, testId } from "../testing/history.ts";
import { emptyCheckpoint, foldEvents } from "./fold.ts";
import { summariseRun } from "./run-summary.ts";

const stored = <T>(value: T): T => JSON.parse(canonicalJson(value));
const fold = (events: LogEvent[]) => foldEvents(emptyCheckpoint(), events);

test("folding in any batches, stored in between, equals folding at once", () => {
  const property = fc.property(
    anyHistory,
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
    ({ events }, sizes) => {
      let checkpoint = emptyCheckpoint();
      for (let from = 0, batch = 0; from < events.length; batch += 1) {
        const to = from + sizes[batch % sizes.length]!;
        checkpoint = stored(foldEvents(checkpoint, stored(events.slice(from, to))));
        from = to;
      }
      expect(canonicalJson(checkpoint)).toBe(canonicalJson(fold(events)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("folding leaves the checkpoint that it was given as it was", () => {
  const { events } = history()
    .run()
    .user("Never use lodash.")
    .shell("npm test", "", 1)
    .user("Forget the lodash rule.")
    .shell("npm test");
  const before = fold(events.slice(0, 5));
  const copy = stored(before);
  foldEvents(before, events.slice(5));
  expect(before).toEqual(copy);
});

test("a checkpoint stops growing, however long the history", () => {
  const long = history();
  const sizes = [];
  for (let turn = 100; turn < 400; turn += 1) {
    long.run().user(`Never touch table_${turn}. Let's use engine${turn}. ${"And more words. ".repeat(40)}`);
    long.edit(
      `src/file${turn}.ts`,
      `export function nameOf${turn % 90}x(firstItem, second_item) { return one + two + three + four + five + six + seven; }`,
    );
    long.shell(`pytest test_${turn}.py`, "error: no", 1).assistant("A long reply. ".repeat(100)).finish();
    if (turn === 249 || turn === 399) sizes.push(canonicalJson(fold(long.events)).length);
  }
  expect(sizes[1]).toBeLessThan(sizes[0]! * 1.15);
  expect(sizes[1]).toBeLessThan(80_000);
});

test.each(["a", " ", '"', "汉", "a/", "never ", "{ packet", "<<A\n"])(
  "the largest message, all of %j, folds small",
  (piece) => {
    const text = piece.repeat(LIMITS.messageBytes / Buffer.byteLength(piece));
    const { events } = history().run().user(text).assistant(text).shell(text, text, 1).edit("a.ts", text);
    expect(canonicalJson(fold(events)).length).toBeLessThan(64_000);
  },
);

test("a run's summary says what was asked, what changed and how it ended", () => {
  const { events } = history()
    .run("claude", { cwd: "/app" })
    .user("Fix the total")
    .edit("/app/src/cart.ts")
    .assistant("It adds up now.")
    .finish();
  expect(summariseRun(fold(events), testId("run", 2))).toBe(
    'Asked: "Fix the total" Changed src/cart.ts. Ended with: "It adds up now."',
  );
  expect(summariseRun(fold(history().run().finish().events), testId("run", 2))).toBeNull();
});

describe("the plan", () => {
  test("a finished or cancelled item is not open, and a merge changes items by id", () => {
    const task = history().run().user("Add an index");
    task.add({
      type: "plan.updated",
      mode: "merge",
      items: ["Measure", "Migrate", "Announce"].map((text, id) => ({ id: `${id}`, text })),
    });
    task.add({
      type: "plan.updated",
      mode: "merge",
      items: [
        { id: "0", status: "completed" },
        { id: "2", status: "cancelled" },
      ],
    });
    expect(viewOf(task)).toMatchObject({
      plan: [{ text: "Migrate", status: "pending" }],
      done: [{ text: "Measure" }],
      next_actions: ["Start the plan item (#4): Migrate"],
    });
  });

  test("open items outlast any number of finished ones", () => {
    const finished = Array.from({ length: 100 }, (_, index) => ({
      text: `Step ${index}`,
      status: "completed" as const,
    }));
    expect(
      viewOf(
        history()
          .run()
          .plan({ text: "Still open" }, ...finished),
      ).plan,
    ).toMatchObject([{ text: "Still open" }]);
  });
});

describe("files", () => {
  test("paths are relative to the run's folder, and only to it", () => {
    const task = history()
      .run("claude", { cwd: "/srv/app" })
      .edit("/srv/app/a.ts")
      .edit("/mnt/srv/app/b.ts")
      .read("/srv/app/c.ts");
    expect(viewOf(task)).toMatchObject({ files_changed: ["/mnt/srv/app/b.ts", "a.ts"], files_in_use: ["c.ts"] });
  });

  test("or to the top of its work tree, and then the packet names the folder", () => {
    const task = history().run("codex", { cwd: "/srv/app/web", work_tree: "/srv/app" });
    expect(viewOf(task.edit("/srv/app/web/a.ts").edit("b.ts").edit("../api/c.ts"))).toMatchObject({
      files_changed: ["api/c.ts", "web/b.ts", "web/a.ts"],
      files_from: "transcript",
      last_run: { folder: "web" },
    });
  });

  test("git's list takes the transcript's place, unless its work is stale", () => {
    const record = (body: object) =>
      task.add({
        type: "workspace.captured",
        base_commit: null,
        head_commit: null,
        tree: "",
        git_branch: "csv",
        unpushed_commits: 0,
        changed_files: [],
        withheld_files: [],
        sha256: null,
        size: 0,
        ...body,
      });
    const task = history().run().edit("reverted.ts").edit("new.ts");
    record({
      changes: [
        { path: "gone.ts", kind: "deleted" },
        { path: "new.ts", kind: "renamed", from: "old.ts" },
      ],
    });
    record({ changes: [], stale: true, git_branch: "other" });
    expect(viewOf(task)).toMatchObject({
      files_changed: ["new.ts", "gone.ts"],
      files_deleted: ["gone.ts"],
      files_renamed: [{ from: "old.ts", to: "new.ts" }],
      files_from: "git",
      last_run: { git_branch: "csv" },
    });
    task.edit("late.ts");
    expect(viewOf(record({ unrecorded: "It is too large." }))).toMatchObject({
      files_changed: ["late.ts", "new.ts", "gone.ts"],
      files_from: "transcript",
      notices: [expect.stringContaining("older than the conversation: It is too large.")],
    });

    const installed = [".claude/skills/agent-continuity/SKILL.md", ".claude/settings.json", ".mcp.json"];
    const firstRelease = (...changed_files: string[]) => viewOf(record({ changed_files })).files_changed;
    expect(firstRelease(...installed, ".claude/agents/own.md")).toEqual([".claude/agents/own.md"]);
    expect(firstRelease(".mcp.json")).toEqual([".mcp.json"]);
  });

  test("a name in a message is no file", () => {
    expect(viewOf(history().run().user("Use Response.json here")).files_in_use).toBeUndefined();
  });

  test("an edit that failed changed nothing", () => {
    const task = history().run().tool("Edit", { file_path: "a.ts", new_string: "x" }, { is_error: true });
    expect(viewOf(task).files_changed).toBeUndefined();
  });

  test("a shell that writes a file changes it", () => {
    const task = history()
      .run()
      .shell("cat > a.py <<'EOF'\nprint(1) > b.py\nEOF")
      .shell("sed -i 's/x > c.py/y/' d.py; cat e.py 2>&1");
    expect(viewOf(task).files_changed).toEqual(["d.py", "a.py"]);
  });

  test("a script's calls are understood from the shape of their input", () => {
    const task = history().run().tool("Write", { path: "a.ts", content: "x" }).tool("view", { path: "b.ts" });
    task
      .tool("apply_patch", { patch: "*** Update File: c.ts\n+x" })
      .tool("Bash", { command: "npm test" }, { exit_code: 1 });
    expect(viewOf(task)).toMatchObject({
      files_changed: ["c.ts", "a.ts"],
      files_in_use: ["b.ts"],
      failures: [{ text: "npm test" }],
    });
  });
});
