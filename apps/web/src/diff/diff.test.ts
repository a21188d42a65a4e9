import { createPatch } from "diff";
import fc from "fast-check";
import { changedWords } from "./changed-words.ts";
import { diffOfEdits } from "./edits.ts";
import { countLines, type FileDiff } from "./file-diff.ts";
import { parseDiff, splitAtDiffs } from "./unified.ts";

const lines = fc.array(fc.constantFrom("a", "b", "+c", "-- d", "++ e", "@@ -1 +1 @@"));
const textWithout = (kind: string, [file]: FileDiff[]) =>
  file?.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.kind !== kind).map(({ text }) => text)) ?? [];

test("an edit's lines spell both of its texts", () => {
  const property = fc.property(lines, lines, (before, after) => {
    const diff = diffOfEdits([{ path: "f", before: before.join("\n"), after: after.join("\n") }]);
    expect([textWithout("added", diff), textWithout("removed", diff)]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 1 });
});

test("a diff ends where its counts say, whatever its lines look like and whatever follows", () => {
  const after = "--- FAIL: TestTotal\n+ echo done\n indented";
  const property = fc.property(lines, lines, (old, fresh) => {
    const patch = createPatch("f", ["old", ...old].join("\n"), ["new", ...fresh].join("\n"), "", "", { context: 99 });
    const [, diff, rest] = splitAtDiffs(patch + after) as [string, FileDiff[], string];
    expect(textWithout("added", diff)).toEqual(["old", ...old]);
    expect(textWithout("removed", diff)).toEqual(["new", ...fresh]);
    expect(rest).toBe(after);
  });
  fc.assert(property, { seed: 1 });
});

test("a hunk that was cut short does not take in a test's verdict", () => {
  const [diff, rest] = splitAtDiffs("@@ -1,9 +1,9 @@\n-a\n+b\n--- FAIL: TestTotal\nFAIL");
  expect([countLines(diff as FileDiff[]).removed, rest]).toEqual([1, "--- FAIL: TestTotal\nFAIL"]);
});

test("git's headings give each file's name and what became of it", () => {
  const diff = String.raw`diff --git a/old name.txt b/new name.txt
similarity index 100%
rename from old name.txt
rename to new name.txt
diff --git "a/caf\303\251.png" "b/caf\303\251.png"
new file mode 100644
index 0000000..1111111
Binary files /dev/null and "b/caf\303\251.png" differ
diff --git a/gone.ts b/gone.ts
deleted file mode 100644
--- a/gone.ts
+++ /dev/null
@@ -1 +0,0 @@
-x
diff --git a/two.ts b/two.ts
--- a/two.ts
+++ b/two.ts
@@ -3 +3 @@ function one() {
-a
+b
@@ -30,0 +31 @@
+c`;
  expect(parseDiff(diff)).toMatchObject([
    { path: "new name.txt", renamedFrom: "old name.txt", hunks: [] },
    { path: "café.png", change: "new", isBinary: true },
    { path: "gone.ts", change: "deleted" },
    { path: "two.ts", hunks: [{ newStart: 3, heading: "function one() {" }, { newStart: 31 }] },
  ]);
});

test("two versions of a line show the words that differ, and two different lines do not", () => {
  const hunk = parseDiff("@@ -1,2 +1,2 @@\n-return sum(prices);\n-one thing\n+return sum(totals);\n+quite another")[0]!
    .hunks[0]!;
  const words = changedWords(hunk.lines);
  const changed = hunk.lines.map((line) => words.get(line)?.flatMap(({ text, isChanged }) => (isChanged ? text : [])));
  expect(changed).toEqual([["prices"], undefined, ["totals"], undefined]);
});
