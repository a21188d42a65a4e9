import { chmodSync, existsSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { unpackWork, packWork } from "@agent-continuity/core/work/pack";
import fc from "fast-check";
import { type ApplyOptions, applyWork as apply } from "./apply-work.ts";
import { type CapturedWork, captureWork } from "./capture-work.ts";
import { Git } from "./git.ts";
import { readObjects } from "./objects.ts";
import { Clone, useClones } from "./testing/clones.ts";
import { folderContents } from "./testing/folder-contents.ts";

const { folder, init, cloneOf, team } = useClones();
const capture = (clone: Clone, patterns: string[] = []) =>
  captureWork(clone.repository, { redactor: createRedactor({ patterns }), allUntracked: true, include: [".env"] });
const applyWork = async (...args: Parameters<typeof apply>) => (await apply(...args)).report;

function stateOf(clone: Clone) {
  return [folderContents(clone.root), clone.git("status", "--porcelain"), clone.git("for-each-ref")];
}

async function expectRefusal(clone: Clone, work: CapturedWork, code: string, says: RegExp, options?: ApplyOptions) {
  const before = stateOf(clone);
  await expect(applyWork(clone.repository, work, options)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(says),
  });
  expect(stateOf(clone)).toEqual(before);
}

test("commits arrive as commits, the rest uncommitted, and the trees are equal", async () => {
  const { alice, bob } = team({ "a.txt": "1\n", "run.sh": "", gone: "x", "was-file": "f", "was-folder/x": "x" });
  alice.commit("unpushed", { "b.txt": "b\r\n" });
  for (const name of ["gone", "was-file", "was-folder"]) rmSync(alice.path(name), { recursive: true });
  alice.write({ "a.txt": "2", "was-file/x": "", "-商 店\n.bin": Buffer.from([0, 255, 10, 13]) });
  symlinkSync("a.txt", alice.path("was-folder"));
  chmodSync(alice.path("run.sh"), 0o755);
  const work = await capture(alice);

  expect(await applyWork(bob.repository, work, { dryRun: true })).toMatchObject({ commits: 1 });
  expect(bob.subjects()).toEqual(["first"]);
  await applyWork(bob.repository, work);

  expect(folderContents(bob.root)).toEqual(folderContents(alice.root));
  expect(bob.repository.head).toBe(alice.repository.head);
  expect(bob.git("status", "--porcelain")).toBe(alice.git("status", "--porcelain"));
  expect(bob.git("fsck", "--no-dangling")).toBe("");
  expect(await applyWork(bob.repository, work)).toMatchObject({ already_applied: true });
});

test.each(["sha1", "sha256"])("work travels from a %s repository with no commit, then no remote", async (format) => {
  const [alice, bob] = [init(`--object-format=${format}`), init(`--object-format=${format}`)];
  await applyWork(bob.repository, await capture(alice.write({ a: "1" })));
  expect(bob.read("a")).toBe("1");

  alice.commit("first");
  const carol = cloneOf(alice);
  alice.commit("second", { b: "2" });
  await applyWork(carol.repository, await capture(alice.write({ c: "3" })));
  expect(folderContents(carol.root)).toEqual(folderContents(alice.root));
});

test("on a clone that has moved on, the work is replayed on top", async () => {
  const { alice, bob } = team({ "a.txt": "1\n2\n3\n4\n5\n" });
  alice.commit("hers", { "a.txt": "one\n2\n3\n4\n5\n" });
  bob.commit("his", { "a.txt": "1\n2\n3\n4\nfive\n" });

  await applyWork(bob.repository, await capture(alice.write({ "b.bin": Buffer.from([0, 1]) })));

  expect(bob.subjects()).toEqual(["hers", "his", "first"]);
  expect(bob.read("a.txt")).toBe("one\n2\n3\n4\nfive\n");
  expect(bob.git("status", "--porcelain")).toBe("?? b.bin");
});

test("a conflict is refused by name, and a new work tree takes the work all the same", async () => {
  const { alice, bob } = team();
  alice.git("switch", "--quiet", "--create", "fix");
  alice.commit("hers", { "b.txt": "b\n" });
  bob.commit("his", { "a.txt": "his\n" });
  const work = await capture(alice.write({ "a.txt": "hers\n" }));
  await expectRefusal(bob, work, "conflict", /conflicts .* in a\.txt\.$/);

  const before = folderContents(bob.write({ "notes.txt": "mine" }).root);
  const { root } = await applyWork(bob.repository, work, { worktree: path.join(folder(), "new"), branch: "fix" });

  expect(folderContents(root)).toEqual(folderContents(alice.root));
  expect(new Clone(root).repository).toMatchObject({ head: alice.repository.head, branch: "fix" });
  expect(folderContents(bob.root)).toEqual(before);
  await expectRefusal(bob, work, "conflict", /already exists/, { worktree: root });
});

test.each(["a.txt", "untracked.txt"])("a tree with an uncommitted %s is refused", async (name) => {
  const { alice, bob } = team();
  await expectRefusal(bob.write({ [name]: "mine" }), await capture(alice.write({ b: "b" })), "conflict", /dirty/);
});

test("files that both sides have, or that may stay, are no obstacle", async () => {
  const { alice, bob } = team();
  const work = await capture(alice.write({ same: "same", b: "b" }));
  await applyWork(bob.write({ same: "same", own: "own" }).repository, work, { mayStay: (name) => name === "own" });
  expect(["same", "own", "b"].map((name) => bob.read(name))).toEqual(["same", "own", "b"]);
});

test("a missing base is fetched, and a dry run fetches nothing into the clone", async () => {
  const { origin, alice, bob } = team();
  alice.git("switch", "--quiet", "--create", "fix");
  alice.commit("pushed", { b: "b" });
  alice.git("push", "--quiet", "origin", "fix");
  const work = await capture(alice.write({ c: "c" }));
  const before = folderContents(bob.root, []);
  await applyWork(bob.repository, work, { dryRun: true, branch: "fix" });
  expect(folderContents(bob.root, [])).toEqual(before);

  const narrow = new Clone(folder());
  narrow.git("clone", "--quiet", "--depth=1", `file://${origin.root}`, ".");
  for (const clone of [bob, narrow]) {
    await applyWork(clone.repository, work, { branch: "fix" });
    expect(folderContents(clone.root)).toEqual(folderContents(alice.root));
  }
  expect(bob.git("rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/fix");

  alice.git("update-ref", "refs/remotes/origin/gone", alice.commit("never pushed"));
  await expectRefusal(bob, await capture(alice), "conflict", /lacks the work's base/);
});

test("commits arrive on the sender's git branch, and what was staged arrives staged", async () => {
  const { alice, bob } = team({ "a.txt": "1\n", "old.txt": "old\n" });
  alice.git("switch", "--quiet", "--create", "feat/a");
  alice.commit("unpushed", { "b.txt": "b\n" });
  alice.write({ "a.txt": "staged\n", "new.txt": "n" }).git("add", ".");
  alice.git("mv", "old.txt", "moved.txt");
  const main = bob.commit("his", { "his.txt": "his" });

  await applyWork(bob.repository, await capture(alice.write({ "a.txt": "edited\n", loose: "l" })), {
    branch: "feat/a",
  });

  const look = (clone: Clone) => [
    clone.git("status", "--porcelain", "--branch"),
    clone.git("diff", "--cached"),
    folderContents(clone.root),
  ];
  expect(look(bob)).toEqual(look(alice));
  expect([bob.git("rev-parse", "main"), bob.git("fsck", "--no-dangling")]).toEqual([main, ""]);
});

test("a tree that holds earlier work is updated, even after an amend, and one that went further is not", async () => {
  const { alice, bob } = team();
  alice.commit("hers", { "b.txt": "b\n" });
  const sent = await capture(alice.write({ "a.txt": "two\n", "new.txt": "n" }));
  await applyWork(bob.repository, sent);
  rmSync(bob.write({ "a.txt": "three\n" }).path("new.txt"));
  bob.git("commit", "--quiet", "--all", "--amend", "--message", "amended");
  const back = await capture(bob.write({ "c.txt": "c" }));
  const earlier = [sent.state];

  await expectRefusal(alice.write({ "new.txt": "more" }), back, "conflict", /dirty/, { earlier });
  await applyWork(alice.write({ "new.txt": "n", "private.txt": "hers alone" }).repository, back, { earlier });

  expect(folderContents(alice.root, [".git", "private.txt"])).toEqual(folderContents(bob.root));
  expect([alice.read("private.txt"), alice.repository.head]).toEqual(["hers alone", bob.repository.head]);
});

test("withheld files, committed or not, are still there when the work comes back", async () => {
  const { alice, bob } = team({ "config.js": "old\n" });
  alice.commit("add a key", { "key.txt": "hunter2", "b.txt": "b\n" });
  const sent = await capture(alice.write({ "config.js": "hunter2", "c.txt": "c" }), ["hunter2"]);
  await applyWork(bob.repository, sent);
  bob.commit("his", { "b.txt": "his\n" });

  await applyWork(alice.repository, await capture(bob), { earlier: [sent.state] });

  expect(["key.txt", "config.js", "b.txt"].map((name) => alice.read(name))).toEqual(["hunter2", "hunter2", "his\n"]);
  expect([alice.subjects(), alice.git("status", "--porcelain")]).toEqual([
    ["his", "add a key", "first"],
    "M config.js",
  ]);
});

test("a merge keeps the changes of both sides, or refuses", async () => {
  const { alice, bob } = team();
  const since = await capture(alice.write({ "new.txt": "1\n2\n3\n4\n5\n" }));
  await applyWork(bob.repository, since);
  bob.commit("his", { "new.txt": "1\n2\n3\n4\nfive\n" });
  const back = await capture(bob);

  await expectRefusal(alice.write({ "new.txt": "1\n2\n3\n4\nV\n" }), back, "conflict", /conflicts .* new\.txt/, {
    merge: { since },
  });
  await applyWork(alice.write({ "new.txt": "one\n2\n3\n4\n5\n" }).repository, back, { merge: { since } });
  expect([alice.read("new.txt"), alice.repository.head]).toEqual(["one\n2\n3\n4\nfive\n", bob.repository.head]);
});

test("an ignored file is never overwritten, and an ignored link never followed", async () => {
  const { alice, bob } = team();
  const outside = folder();
  symlinkSync(outside, bob.write({ ".git/info/exclude": "cache\n.env\n", ".env": "mine" }).path("cache"));
  const work = await capture(alice.write({ ".env": "hers", "cache/x": "x" }));
  await expectRefusal(bob, work, "conflict", /in its way: \.env, cache/);
  expect(folderContents(outside)).toEqual({});
});

test.each(["--assume-unchanged", "--skip-worktree"])("an edit that %s hides is never overwritten", async (flag) => {
  const { alice, bob } = team();
  bob.git("update-index", flag, "a.txt");
  await expectRefusal(
    bob.write({ "a.txt": "my own" }),
    await capture(alice.write({ "a.txt": "hers" })),
    "conflict",
    /a\.txt/,
  );
});

test("each side keeps its own line ends, and a shallow clone or a submodule is no obstacle", async () => {
  const { origin, alice } = team();
  alice.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", team().origin.root, "lib");
  alice.commit("add lib");
  alice.git("push", "--quiet", "origin", "main");
  const bob = new Clone(folder());
  bob.git("clone", "--quiet", "--depth=1", "--config=core.autocrlf=true", `file://${origin.root}`, ".");
  alice.commit("unpushed", { "a.txt": "two\n" });

  await applyWork(bob.repository, await capture(alice.write({ "b.txt": "b\n", "lib/a.txt": "inside" })));

  expect([bob.read("a.txt"), bob.read("b.txt")]).toEqual(["two\r\n", "b\r\n"]);
  expect(bob.git("status", "--porcelain")).toBe("?? b.txt");
});

test("a file that was saved again without a change is no obstacle", async () => {
  const { alice, bob } = team({ "a.txt": "1" });
  utimesSync(bob.path("a.txt"), 1000, 1000);
  await applyWork(bob.repository, await capture(alice.write({ "a.txt": "2" })));
  expect(bob.read("a.txt")).toBe("2");
});

test("a failure at the last step takes everything back", async () => {
  const { alice, bob } = team({ "a.txt": "1", gone: "x" });
  rmSync(alice.path("gone"));
  alice.commit("unpushed", { "new/deep/b": "b" });
  const work = await capture(alice.write({ "a.txt": "2" }));
  await expectRefusal(bob.write({ ".git/refs/heads/main.lock": "" }), work, "conflict", /main\.lock/);
});

test.each(["..", ".git", ".GIT", "git~1", "../x", "link"])("a pack with a folder named %s is refused", async (name) => {
  const { alice, bob } = team();
  const entry = (mode: string, file: string, id: string) =>
    Buffer.concat([Buffer.from(`${mode} ${file}\0`), Buffer.from(id, "hex")]);
  const store = (type: string, data: string | Buffer) =>
    alice.pipe(data, "hash-object", "-w", "--literally", "-t", type, "--stdin");
  const blob = store("blob", "..");
  const inner = store("tree", entry("100644", "planted", blob));
  const link = entry("120000", "link", blob);
  const planted = entry("40000", name, inner);
  const tree = store("tree", Buffer.concat(name === "link" ? [link, planted] : [planted, link]));
  const objects = await readObjects(new Git(alice.root), [{ id: blob }, { id: inner }, { id: tree }]);
  const work = {
    state: { ...(await capture(alice)).state, tree },
    content: await packWork({ requires: [], objects }),
  };

  await expectRefusal(bob, work, "integrity_failure", /unsafe/);
  expect(["../planted", ".git/planted"].filter((file) => existsSync(bob.path(file)))).toEqual([]);
});

test("a pack that is cut short, altered, newer or explosive is refused", async () => {
  const { alice, bob } = team();
  const { state, content } = await capture(alice.write({ b: "original" }));
  const edited = (from: string, to: string) =>
    gzipSync(Buffer.from(gunzipSync(content!).toString("latin1").replace(from, to), "latin1"));
  const bomb = Buffer.concat(Array.from({ length: 100 }, () => gzipSync(Buffer.alloc(2 ** 20))));

  await expectRefusal(bob, { state, content: content!.subarray(0, 40) }, "integrity_failure", /decompress/);
  await expectRefusal(bob, { state, content: edited("original", "tampered") }, "integrity_failure", /damaged/);
  await expectRefusal(bob, { state, content: edited("work 1", "work 2") }, "invalid_input", /cannot read/);
  await expectRefusal(bob, { state, content: bomb }, "integrity_failure", /more than the limit/);
});

test("any bytes either decode or are called damaged", () => {
  const piece = fc.oneof(
    fc.constantFrom(`${"a".repeat(40)} blob `, "0\n\n", "3\nabc\n", "\n", "9".repeat(30)),
    fc.string(),
  );
  const outcome = (pieces: string[]) => {
    try {
      return unpackWork(gzipSync(`agent-continuity-work 1\n${pieces.join("")}`)) && "decoded";
    } catch (error: any) {
      return error.code;
    }
  };
  fc.assert(
    fc.property(fc.array(piece), (pieces) => ["decoded", "integrity_failure"].includes(outcome(pieces))),
    { seed: 1 },
  );
});
