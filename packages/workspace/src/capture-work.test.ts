import { truncateSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { applyWork } from "./apply-work.ts";
import { captureWork } from "./capture-work.ts";
import { type Clone, useClones } from "./testing/clones.ts";
import { folderContents } from "./testing/folder-contents.ts";

const { init, team } = useClones();
const SECRET = "hunter2-hunter2";
const capture = (clone: Clone) => captureWork(clone.repository, { findsSecret: (text) => text.includes(SECRET) });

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
  expect(await applyWork(alice.repository, work)).toMatchObject({ already_applied: true });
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
