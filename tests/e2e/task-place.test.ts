// One person with several tasks, work trees and git branches.
import { rmSync, truncateSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ClaudeConversation } from "@agent-continuity/tests/conversations";
import { useProduct } from "@agent-continuity/tests/product";
import { standInFor } from "@agent-continuity/tests/stand-in";
import { beginTask, everythingIn, takeUp, turn, work, workIn } from "@agent-continuity/tests/tasks";
import { Clone, useClones } from "@agent-continuity/workspace/testing/clones";

const product = useProduct();
const clones = useClones();
beforeAll(() => product.text(["install", "claude", "--global"]));

const latestWork = async (id: string) =>
  (await product.json(["work", "list", id])).work.find(({ latest }: any) => latest);

test("with another task's branch checked out, handoff and continue go to the task's own", async () => {
  const { alice } = clones.team();
  const at = { cwd: alice.root };
  alice.git("switch", "--quiet", "--create", "feat/a");
  const a = await beginTask(product, alice.root, "Task A", () => alice.commit("a", { "a.js": "a" }));
  const workOfA = workIn(alice);
  alice.git("switch", "--quiet", "--create", "feat/b", "main");
  await beginTask(product, alice.root, "Task B", () => alice.write({ "a.txt": "B's edit\n" }));
  await turn(a.conversation, "What was done?");

  expect(await product.json(["handoff", a.id], at)).toMatchObject({ git_branch: "feat/a", sent_files: ["a.js"] });
  expect(await product.text(["list", "--format", "text"], at)).toMatch(/Task B.*feat\/b/);

  const before = everythingIn(alice);
  const refusal = await product.failure(
    ["continue", a.id, "--with", "claude"],
    standInFor(product, "claude", alice.root),
  );
  expect(refusal).toMatchObject({
    exit: 4,
    hint: expect.stringMatching(/continue sess_\w+ --with claude --worktree \S+$/),
  });
  expect(everythingIn(alice)).toEqual(before);

  alice.commit("b");
  expect((await takeUp(product, alice.root, [a.id])).stderr).toContain("on the git branch feat/a");
  expect([workIn(alice), alice.repository.branch]).toEqual([workOfA, "feat/a"]);
});

test.each(["inside", "beside"])(
  "a task in a work tree %s this one is continued there, in its folder",
  async (where) => {
    const { alice } = clones.team({ "packages/api/index.js": "api\n" });
    const tree = new Clone(
      where === "inside" ? alice.path(".claude/worktrees/fix") : path.join(clones.folder(), "fix"),
    );
    alice.git("worktree", "add", "--quiet", "-b", "fix", tree.root);
    const folder = tree.path("packages/api");
    await work(new ClaudeConversation(product, folder), "Mend the API", () =>
      tree.write({ "packages/api/index.js": "mended\n" }),
    );
    alice.write({ "packages/api/other.js": "not this task's\n" });

    const { cwd, packet, stderr } = await takeUp(product, alice.root, []);

    expect(cwd).toBe(folder);
    expect(stderr).toContain(`in ${folder}, on the git branch fix`);
    expect(packet).toContain("packages/api/index.js");
    expect(packet).not.toMatch(/--apply|work apply/);
    expect(await product.json(["handoff"], { cwd: alice.root })).toMatchObject({
      work_tree: tree.root,
      folder: "packages/api",
      sent_files: ["packages/api/index.js"],
    });
  },
);

test("work that began on main follows the branch that it is given by hand, and a stash is not sent as no work", async () => {
  const { alice } = clones.team();
  const at = { cwd: alice.root };
  const { id } = await beginTask(product, alice.root, "Begun on main", () => alice.write({ "a.txt": "two\n" }));
  alice.git("stash");
  expect(await product.failure(["handoff", id], at)).toMatchObject({
    exit: 4,
    hint: expect.stringContaining("stash pop"),
  });

  await beginTask(product, alice.root, "In its place", () => alice.write({ "other.js": "another task's" }));
  expect(await product.failure(["handoff", id], at)).toMatchObject({
    exit: 4,
    hint: expect.stringContaining("stash pop"),
  });

  rmSync(alice.path("other.js"));
  alice.git("stash", "pop");
  alice.git("switch", "--quiet", "--create", "feat/x");
  alice.commit("by hand");
  expect((await product.json(["handoff", id], at)).work).toMatchObject({ git_branch: "feat/x", unpushed_commits: 1 });

  alice.commit("by mistake", { "diary.md": "private" });
  rmSync(alice.path("diary.md"));
  alice.commit("and out again");
  expect((await product.json(["handoff", id, "--dry-run"], at)).sent_files).toEqual(["a.txt", "diary.md"]);
});

test("a question in a task's window records neither a stash nor the next task's changes, and an undo is recorded", async () => {
  const { alice } = clones.team();
  const at = { cwd: alice.root };
  const first = await beginTask(product, alice.root, "The first", () =>
    alice.write({ "a.txt": "1st\n", "new.js": "n" }),
  );
  const recorded = await latestWork(first.id);
  async function expectKept() {
    await turn(first.conversation, "What was done?");
    expect(await latestWork(first.id)).toEqual(recorded);
    expect(await product.failure(["handoff", first.id], at)).toMatchObject({
      hint: expect.stringContaining("stash pop"),
    });
  }

  await sleep(15);
  alice.git("stash");
  await expectKept();
  const second = await beginTask(product, alice.root, "The second", () => alice.write({ "a.txt": "2nd\n" }));
  await expectKept();
  await turn(second.conversation, "Undo that", () => alice.git("checkout", "a.txt"));
  expect((await latestWork(second.id)).changed_files).toEqual([]);
  expect((await takeUp(product, clones.folder(), [first.id])).stderr).toContain("will not have the task's files");
});

test("another task's work that was applied in its place is not sent as a task's", async () => {
  const { alice, bob } = clones.team({ "a.txt": "1", "b.txt": "1" });
  const other = await beginTask(product, bob.root, "Elsewhere", () => bob.write({ "b.txt": "2" }));
  const { id } = await beginTask(product, alice.root, "Here", () => alice.write({ "a.txt": "2" }));
  await sleep(15);
  alice.git("checkout", "a.txt");
  await product.text(["work", "apply", other.id], { cwd: alice.root });
  expect(await product.failure(["handoff", id], { cwd: alice.root })).toMatchObject({
    message: expect.stringContaining("no longer has"),
  });
});

test("a task that was finished and pushed on main does not follow a later branch", async () => {
  const { alice } = clones.team();
  const { id } = await beginTask(product, alice.root, "Done on main", () => {
    alice.commit("done", { "a.txt": "two\n" });
    alice.git("push", "--quiet", "origin", "main");
  });
  alice.git("switch", "--quiet", "--create", "feat/next");
  alice.commit("something else", { "next.js": "n" });
  expect(await product.json(["handoff", id], { cwd: alice.root })).toMatchObject({
    git_branch: "main",
    sent_files: [],
  });
});

test("a tree that cannot be recorded is refused at a handoff, and older work is not passed off as current", async () => {
  const { alice, bob } = clones.team();
  const at = { cwd: alice.root };
  const { id, conversation } = await beginTask(product, alice.root, "Dump it", () => alice.write({ "a.txt": "two\n" }));
  await turn(conversation, "More", () =>
    truncateSync(alice.write({ "a.txt": "three\n", dump: "" }).path("dump"), 65 * 2 ** 20),
  );

  const refusal = await product.failure(["work", "apply", id], { cwd: bob.root });
  expect(refusal).toMatchObject({ exit: 4, message: expect.stringMatching(/could not be recorded.*64 MiB/) });
  await product.text(refusal.hint!.split("agent-continuity ").at(-1)!.split(" "), { cwd: bob.root });
  expect(bob.read("a.txt")).toBe("two\n");

  expect(await product.failure(["handoff", id], at)).toMatchObject({ hint: expect.stringContaining("dump") });
  await product.text(["handoff", id, "--exclude", "dump"], at);
  await turn(conversation, "Commit it", () => alice.git("commit", "--quiet", "--all", "--message", "three"));
  expect(await latestWork(id)).toMatchObject({ unpushed_commits: 1, withheld_files: ["dump"] });

  rmSync(alice.path("dump"));
  bob.commit("theirs");
  bob.git("push", "--quiet");
  await turn(conversation, "Rebase", () =>
    expect(() => alice.git("pull", "--rebase", "origin", "main")).toThrow("could not apply"),
  );
  expect(await product.failure(["handoff", id], at)).toMatchObject({
    exit: 4,
    message: expect.stringContaining("rebase"),
  });
  expect((await latestWork(id)).unrecorded).toContain("rebase");
  expect((await takeUp(product, alice.root, [id])).cwd).toBe(alice.root);
});

test("a turn's end sends only the task's files; a handoff lists the rest, and can be told what to take", async () => {
  const { alice, bob } = clones.team({ "a.txt": "one\n", "old.txt": "old text\n", ".gitignore": ".env\n" });
  const at = { cwd: alice.root };
  alice.write({
    "salaries.csv": "private",
    "notes/plan.md": "private",
    ".pgpass": "db:5432:shop:app:pw",
    ".env": "PORT=80\n",
  });
  const { id, conversation } = await beginTask(product, alice.root, "Tidy up", () => {
    alice.git("mv", "old.txt", "new.txt");
    alice.write({ "made.js": "made\n", "a.txt": "two\n" });
  });
  await product.text(["install", "claude"], at);
  await turn(conversation, "Undo that edit", () => alice.write({ "a.txt": "one\n" }));
  expect(await latestWork(id)).toMatchObject({
    changes: [
      { path: "made.js", kind: "added" },
      { path: "new.txt", kind: "renamed", from: "old.txt" },
    ],
    withheld_files: [],
  });

  const events = (await product.log(id)).length;
  const preview = await product.text(["handoff", id, "--dry-run", "--format", "text"], at);
  expect(preview).toMatch(/added +salaries\.csv.*Left out: \.pgpass is .*files that `install` wrote/s);
  expect(preview).toContain(`send ${preview.match(/^ {2}(?:added|renamed|modified) /gm)?.length} changed files`);
  expect(await product.failure(["handoff", id, "--exclude", "salary.csv"], at)).toMatchObject({ code: "not_found" });
  expect(await product.failure(["handoff", id, "--include", ".env", "--exclude", "./.env"], at)).toMatchObject({
    code: "invalid_input",
  });
  expect(await product.log(id)).toHaveLength(events);

  const choice = ["--exclude", ".", "--exclude", "../salaries.csv", "--include", "../.env"];
  const { sent_files } = await product.json(["handoff", id, ...choice], { cwd: alice.path("notes") });
  expect(sent_files).toEqual([".env", "made.js", "new.txt", "old.txt"]);
  await turn(conversation, "Go on", () => alice.write({ "notes/plan.md": "still private", "made.js": "more\n\n" }));
  expect((await latestWork(id)).changed_files).toEqual(sent_files);

  bob.pipe(await product.text(["work", "diff", id, "--format", "text"], { cwd: bob.root }), "apply");
  expect([".env", "made.js", "new.txt"].map((name) => bob.read(name))).toEqual(["PORT=80\n", "more\n\n", "old text\n"]);
});

test.each(["captured", "imported"])("of two %s tasks, each work tree continues its own", async (how) => {
  const { alice } = clones.team();
  const trees = ["one", "two"].map((name) => {
    const root = path.join(clones.folder(), name);
    alice.git("worktree", "add", "--quiet", "-b", name, root);
    return root;
  });
  for (const root of trees) {
    const conversation = new ClaudeConversation(product, root);
    await (how === "captured" ? turn : work)(conversation, `Build ${path.basename(root)}`);
  }
  if (how === "imported") await product.json(["import", "--from", "claude"], { cwd: alice.root });

  for (const cwd of trees) {
    const { packet } = await product.json(["continue", "--with", "claude", "--dry-run"], { cwd });
    expect(packet).toContain(`Build ${path.basename(cwd)}`);
  }
});
