// The diffs that the store makes without git, held against what real clones hold.
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { workAt } from "@agent-continuity/store/attachments/workspace";
import { openLine } from "@agent-continuity/store/log/read";
import { tablesHolding } from "@agent-continuity/store/testing/tables";
import { startTask, TestStore } from "@agent-continuity/store/testing/test-store";
import { diffWorks } from "@agent-continuity/store/work/diff";
import { type CaptureOptions, captureWork } from "@agent-continuity/workspace/capture-work";
import { type Clone, useClones } from "@agent-continuity/workspace/testing/clones";

const { init, team } = useClones();
const t = new TestStore();
beforeAll(() => t.open("pglite"));
afterAll(() => t.close());

const SECRET = "hunter2-hunter2";
const redactor = createRedactor({ patterns: [SECRET] });
const lines = (word: string, count = 20) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");

async function record(
  clone: Clone,
  options: Partial<CaptureOptions> & { session_id?: string } = {},
  asRelease = false,
) {
  const session_id = options.session_id ?? (await startTask(t.alice)).session_id;
  const captured = await captureWork(clone.repository, { redactor, allUntracked: true, ...options });
  const { state, content, objects, earlier } = captured;
  const { position } = await t.alice.recordWorkspace({
    session_id,
    ...state,
    content_base64: content?.toString("base64"),
    ...(!asRelease && { objects, earlier }),
  });
  const diff = (more = {}) => t.alice.diffWorkspace({ session_id, at: position, ...more });
  return { session_id, position, diff };
}

test("the whole work and each commit have the diff that git gives", async () => {
  const { alice } = team({
    "src/deep/cart.js": lines("cart"),
    "src/old.js": lines("old"),
    "lib/gone.js": "obsolete\n",
  });
  const first = alice.commit("Round the total\n\nIn cents.", {
    "src/deep/cart.js": lines("cart").replace("t 3", "t three"),
  });
  alice.git("mv", "src/old.js", "src/新.js");
  alice.git("rm", "-r", "lib");
  const second = alice.commit("Tidy", { "src/新.js": `${lines("old")}more\n` });
  alice.write({
    "src/deep/cart.js": `${alice.read("src/deep/cart.js")}no end`,
    "a.png": Buffer.of(0, 1),
    "n.txt": "n\n",
  });
  const { diff } = await record(alice);
  const byGit = (...args: string[]) =>
    alice
      .git("diff", ...args)
      .replace(/^.*?(?=@@)/s, "")
      .replace(/ @@ .*/g, " @@");

  expect(await diff()).toMatchObject({
    commits: [{ id: second }, { id: first, author: "Dev", message: "Round the total\n\nIn cents." }],
    files: [
      { path: "a.png", kind: "added", caveat: "binary" },
      { path: "lib/gone.js", kind: "deleted", patch: null },
      { path: "n.txt", kind: "added", patch: "@@ -0,0 +1,1 @@\n+n" },
      { path: "src/deep/cart.js", added: 2, removed: 1, patch: byGit("origin/main", "--", "src/deep") },
      { path: "src/新.js", kind: "renamed", from: "src/old.js", added: 1, removed: 0 },
    ],
  });
  expect(await diff({ commit: first })).toMatchObject({
    files: [{ patch: byGit(`${first}^`, first) }],
    is_whole: true,
  });
  expect((await diff({ commit: second })).files).toMatchObject([{ kind: "deleted" }, { kind: "renamed", added: 1 }]);
  expect(await tablesHolding(t.store.db, "obsolete")).toEqual([]);
});

test("a secret that the work removes stays behind, and an erased earlier version takes only the diff", async () => {
  const { alice } = team({ "config.js": `key = "${SECRET}"\n`, "names.txt": "marmalade\n" });
  alice.write({ "config.js": "key = env.KEY\n", "names.txt": "jam\n", ".env": `KEY=x${SECRET.length}\n` });
  const { session_id, diff } = await record(alice, { include: [".env"] });

  expect(await tablesHolding(t.store.db, SECRET)).toEqual([]);
  expect((await diff()).files).toMatchObject([
    { path: ".env", patch: null, caveat: "included" },
    { patch: "@@ -1,1 +1,1 @@\n key = env.KEY", caveat: "no_earlier_version" },
    { removed: 1 },
  ]);

  await t.alice.erase({ session_id, text: "marmalade", apply: true });
  expect(await tablesHolding(t.store.db, "marmalade")).toEqual([]);
  expect((await diff({ path: "names.txt" })).files).toMatchObject([{ caveat: "no_earlier_version" }]);
  expect((await t.alice.getWorkspace({ session_id, content: true })).content_base64).not.toBeNull();
  expect((await t.alice.verify({ session_id })).findings).toEqual([]);
});

test("two records are compared, also in files that only one of them changed", async () => {
  const { alice, bob } = team({ "a/one.txt": "1\n", "b/two.txt": "2\n", "both.txt": "x\n" });
  const left = await record(alice.write({ "a/one.txt": "uno\n", "both.txt": "left\n" }));
  const { session_id } = left;
  const right = await record(bob.write({ "b/two.txt": "dos\n", "both.txt": "right\n" }), { session_id });
  const line = await openLine(t.store.db, t.alice.caller, { session_id });
  const [from, to] = await Promise.all([left, right].map(({ position }) => workAt(t.store.db, line, position)));

  const files = await diffWorks(t.store.db, session_id, from, to);
  expect(files.map(({ patch }) => patch?.split("\n").slice(1).join())).toEqual(["-uno,+1", "-2,+dos", "-left,+right"]);
});

test("without a remote the diff is from the task's start, and what does not fit is given by its path", async () => {
  const clone = init();
  clone.commit("first", { "kept.txt": "k\n", "gone.txt": "g\n" });
  clone.git("rm", "gone.txt");
  clone.write(Object.fromEntries(["x", "y", "z"].map((name) => [name, lines(name.repeat(900), 1000)])));
  const { diff } = await record(clone);

  expect(await diff()).toMatchObject({
    commits: [],
    files: [{ path: "gone.txt", removed: 1 }, { added: 1000 }, { added: 1000 }, { path: "z", caveat: "not_loaded" }],
  });
  expect((await diff({ path: "z" })).files).toMatchObject([{ added: 1000 }]);
});

test("work that was stored as one pack shows its files as they are", async () => {
  const { alice } = team();
  const commit = alice.commit("Change it", { "a.txt": "two\n" });
  const { diff } = await record(alice, {}, true);

  expect((await diff()).files).toMatchObject([{ patch: "@@ -1,1 +1,1 @@\n two", caveat: "no_earlier_version" }]);
  expect(await diff({ commit })).toMatchObject({ files: [], is_whole: false });
});
