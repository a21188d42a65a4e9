import { renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { applyWork } from "./apply-work.ts";
import { type CaptureOptions, captureWork } from "./capture-work.ts";
import { type Clone, useClones } from "./testing/clones.ts";
import { folderContents } from "./testing/folder-contents.ts";

const { init, team } = useClones();
const SECRET = "hunter2-hunter2";
const redactor = createRedactor({ patterns: [SECRET] });
const capture = (clone: Clone, options: Partial<CaptureOptions> = {}) =>
  captureWork(clone.repository, { redactor, allUntracked: true, ...options });
const sentText = ({ content }: { content: Buffer | null }) => gunzipSync(content!).toString("latin1");

/** Runs `act` as an agent's turn, clear of the file system's coarse clock on both sides. */
async function turn(act: () => unknown) {
  await sleep(20);
  const fromMs = Date.now();
  await sleep(20);
  act();
  const toMs = Date.now();
  await sleep(20);
  return { allUntracked: false, turns: [{ fromMs, toMs }] };
}

test("capturing changes no byte in the repository, and gives the same work twice", async () => {
  const { alice } = team();
  alice.write({ "a.txt": "stashed\n" }).git("stash");
  alice.commit("unpushed", { "b.txt": "b\n" });
  alice.write({ "staged.txt": "s\n" }).git("add", "staged.txt");
  alice.write({ "a.txt": "two\n", ".env": SECRET });
  const before = folderContents(alice.root, []);

  const work = await capture(alice);

  expect(folderContents(alice.root, [])).toEqual(before);
  expect(await capture(alice)).toEqual(work);
  expect(work.state).toMatchObject({
    base_commit: alice.git("rev-parse", "origin/main"),
    head_commit: alice.git("rev-parse", "HEAD"),
    git_branch: "main",
    unpushed_commits: 1,
    changed_files: ["a.txt", "b.txt", "staged.txt"],
    withheld_files: [".env"],
  });
});

test("a clean, pushed tree has nothing to carry, whatever it ignores", async () => {
  const { alice } = team({ ".gitignore": "build/\n" });
  expect((await capture(alice.write({ "build/out.js": "x" }))).content).toBeNull();
});

test("a secret travels in no file, name, commit or message, even after a later commit removed it", async () => {
  const { alice, bob } = team({ "config.js": "old\n" });
  const clean = alice.commit("clean", { "a.txt": "a\n" });
  alice.commit("add a key", { "key.pem": SECRET, "b.txt": "b\n" });
  alice.commit(`drop ${SECRET}`, { "key.pem": "gone\n" });
  alice.write({ "config.js": SECRET, "wide.txt": Buffer.from(SECRET, "utf16le"), [`${SECRET}.txt`]: "named\n" });

  const work = await capture(alice);
  await applyWork(bob.repository, work);

  expect(gunzipSync(work.content!).toString().replaceAll("\0", "")).not.toContain(SECRET);
  expect(work.state.withheld_files).toEqual(["config.js", `${SECRET}.txt`, "key.pem", "wide.txt"]);
  expect(bob.subjects()).toEqual(["Message withheld: it held a secret", "add a key", "clean", "first"]);
  expect(bob.git("rev-parse", "HEAD~2")).toBe(clean);
  expect(["config.js", "key.pem", "b.txt"].map((name) => bob.read(name))).toEqual(["old\n", "gone\n", "b\n"]);
});

test("the author's own tree counts as applied, though it has the withheld files", async () => {
  const { alice } = team();
  alice.commit("add a key", { "key.pem": SECRET });
  const work = await capture(alice.write({ "a.txt": "two\n" }));
  expect(await applyWork(alice.repository, work)).toMatchObject({ report: { already_applied: true } });
});

test("a file that the remote already has is not withheld", async () => {
  const { alice } = team({ "fixture.txt": SECRET });
  expect((await capture(alice.write({ "b.txt": "b" }))).state.withheld_files).toEqual([]);
});

test("after a merge from the remote, the base is the newest commit that the remote has", async () => {
  const { alice, bob } = team();
  const newest = bob.commit("theirs", { "b.txt": "b\n" });
  bob.git("push", "--quiet");
  alice.commit("ours", { "c.txt": "c\n" });
  alice.git("pull", "--quiet", "--no-rebase", "origin", "main");

  const work = await capture(alice);
  await applyWork(bob.repository, work);

  expect(work.state).toMatchObject({ base_commit: newest, unpushed_commits: 2, changed_files: ["c.txt"] });
  expect(bob.repository.head).toBe(alice.repository.head);
});

test("a repository inside the repository is left out and named", async () => {
  const { alice } = team();
  alice.git("init", "--quiet", "vendor/lib");
  const { state } = await capture(alice.write({ "vendor/lib/x": "x", "b.txt": "b" }));
  expect(state).toMatchObject({ changed_files: ["b.txt"], withheld_files: ["vendor/lib/"] });
});

test("a large history that no remote has stays behind, and HEAD is the base", async () => {
  const alone = init();
  const head = alone.commit("first", { "large.bin": Buffer.alloc(9 * 2 ** 20) });
  const { state } = await capture(alone.write({ "b.txt": "b" }));
  expect(state).toMatchObject({ base_commit: head, unpushed_commits: 0, changed_files: ["b.txt"] });
});

test("work over the limit is refused, and its largest file named", async () => {
  const { alice } = team();
  truncateSync(alice.write({ "dump.sql": "" }).path("dump.sql"), 65 * 2 ** 20);
  await expect(capture(alice)).rejects.toMatchObject({
    code: "limit_exceeded",
    message: expect.stringContaining("64 MiB"),
    hint: expect.stringContaining("dump.sql"),
  });
});

test("an edit that git is told to skip stays behind", async () => {
  const { alice } = team();
  alice.git("update-index", "--skip-worktree", "a.txt");
  expect((await capture(alice.write({ "a.txt": "local only" }))).content).toBeNull();
});

test("in a sparse checkout, absent files are not deletions, and new ones travel from anywhere", async () => {
  const { alice } = team({ "in/a": "a", "out/b": "b" });
  alice.git("sparse-checkout", "set", "in");
  expect((await capture(alice.write({ "out/new": "n" }))).state.changed_files).toEqual(["out/new"]);
});

test("at a turn's end, only the untracked files of the task are read or named", async () => {
  const { alice } = team({ "a.txt": "one\n", "src/x.js": "x\n" });
  alice.write({ "salaries.csv": "private", ".pgpass": "db:5432:shop:app:pw", "old.txt": "old", "dump.sql": "" });
  truncateSync(alice.path("dump.sql"), 65 * 2 ** 20);
  const first = await turn(() => {
    alice.write({ "new.js": "new", "old.txt": "edited" });
    renameSync(alice.path("src"), alice.path("lib"));
  });
  alice.write({ "after.txt": "private", "a.txt": "by hand\n" });

  const work = await capture(alice, first);
  expect(work.state.changed_files).toEqual(["a.txt", "lib/x.js", "new.js", "old.txt", "src/x.js"]);
  expect(JSON.stringify(work.state) + sentText(work)).not.toMatch(/private|salaries|pgpass|dump|after/);

  const next = await capture(alice.write({ "new.js": "by hand" }), { allUntracked: false, previous: work.state });
  expect(next.state.changed_files).toEqual(work.state.changed_files);
});

test("a credential stays behind, in commits too, until it is included by its own name", async () => {
  const { alice } = team({ ".gitignore": ".env\n" });
  alice.commit("add keys", { "config/master.key": "0123456789abcdef0123456789abcdef", "b.txt": "b" });
  alice.write({ ".pgpass": "db:5432:shop:app:pw", "backup.gz": gzipSync(SECRET), ".env": "PORT=80\n" });

  const work = await capture(alice, { include: ["config"] });
  expect(work.state).toMatchObject({
    changed_files: ["b.txt"],
    withheld_files: [".pgpass", "backup.gz", "config/master.key"],
  });
  expect(sentText(work)).not.toMatch(/0123456789abcdef0123|shop:app/);

  const included = await capture(alice, { include: [".pgpass", ".env"] });
  expect(included.state.changed_files).toEqual([".env", ".pgpass", "b.txt"]);
  const later = { previous: included.state, stored: new Set(included.objects) };
  expect((await capture(alice, later)).state.changed_files).toEqual([".env", ".pgpass", "b.txt"]);
  expect((await capture(alice.write({ ".pgpass": "db:5432:shop:app:new" }), later)).state.changed_files).toEqual([
    ".env",
    "b.txt",
  ]);
});

test("what is excluded travels in no commit, index or file, whatever its size", async () => {
  const { alice } = team({ "notes/kept.md": "pushed\n" });
  alice.commit("notes", { "notes/plan.md": "private", "b.txt": "b" });
  alice.write({ "notes/staged.md": "private" }).git("add", "notes");
  truncateSync(alice.write({ "notes/huge": "" }).path("notes/huge"), 65 * 2 ** 20);

  const work = await capture(alice, { exclude: ["notes"] });
  expect(work.state).toMatchObject({
    changed_files: ["b.txt"],
    withheld_files: ["notes/huge", "notes/plan.md", "notes/staged.md"],
  });
  expect(sentText(work)).not.toContain("private");
});

test("objects that the store has are listed, and not sent", async () => {
  const { alice } = team();
  const first = await capture(alice.write({ "demo.mp4": "unchanged" }));
  const second = await capture(alice.write({ "a.txt": "edited" }), {
    previous: first.state,
    stored: new Set(first.objects),
  });
  expect(second.objects).toContain(alice.git("hash-object", "demo.mp4"));
  expect(sentText(second)).not.toContain("unchanged");
});

test("the task's changes have renames and pushed commits, and neither reverted edits nor what was pulled", async () => {
  const { alice, bob } = team({ "a.txt": "one\n", "old.txt": "to be renamed\n", "gone.txt": "x" });
  alice.git("config", "user.email", "dev@example.com");
  alice.git("config", "user.name", "Dev");
  bob.write({ "theirs.txt": "t" }).git("add", ".");
  bob.git("-c", "user.email=bob@example.com", "commit", "--quiet", "--message", "theirs");
  bob.git("push", "--quiet");
  await sleep(1000);
  const during = await turn(() => {
    alice.git("pull", "--quiet", "origin", "main");
    alice.git("mv", "old.txt", "new.txt");
    alice.commit("rename", { "pushed.txt": "p" });
    alice.git("push", "--quiet", "origin", "main");
    rmSync(alice.write({ "a.txt": "two\n" }).path("gone.txt"));
  });
  const first = await capture(alice, during);
  const { state } = await capture(alice.write({ "a.txt": "one\n" }), { previous: first.state });

  expect(state).toMatchObject({ changed_files: ["gone.txt"], uncommitted_files: ["gone.txt"] });
  expect(state.changes).toEqual([
    { path: "gone.txt", kind: "deleted" },
    { path: "new.txt", kind: "renamed", from: "old.txt" },
    { path: "pushed.txt", kind: "added" },
  ]);
});

test("a rebase under way, or a conflict, is not work", async () => {
  const { alice } = team();
  alice.commit("theirs", { "a.txt": "theirs\n" });
  alice.git("switch", "--quiet", "--create", "fix", "HEAD~1");
  alice.commit("ours", { "a.txt": "ours\n" });
  expect(() => alice.git("rebase", "main")).toThrow(/could not apply/);
  await expect(capture(alice)).rejects.toMatchObject({
    code: "conflict",
    hint: expect.stringContaining("git rebase --continue"),
  });

  alice.git("rebase", "--quit");
  await expect(capture(alice)).rejects.toMatchObject({ message: "There are unresolved conflicts in a.txt." });
});

test("a file whose name is not UTF-8 travels with it", async () => {
  const { alice, bob } = team();
  const name = (clone: Clone) => Buffer.concat([Buffer.from(`${clone.root}/caf`), Buffer.of(0xe9)]);
  writeFileSync(name(alice), "x");
  await applyWork(bob.repository, await capture(alice));
  expect(bob.git("status", "--porcelain")).toBe(alice.git("status", "--porcelain"));
});
