import fc from "fast-check";
import { type DiffLine, editLines, patchLines } from "./diff-lines.ts";

const shown = (lines: DiffLine[]) => lines.map(({ kind, text }) => `${kind} ${text}`);

test("several edits each get a heading", () => {
  const edits = [
    { path: "f", line: 3, before: "a\nb\n", after: "a\nc\n" },
    { path: "g", after: "new" },
  ];
  expect(shown(editLines(edits))).toEqual(["heading f:3", "same a", "removed b", "added c", "heading g", "added new"]);
});

test("a removed SQL comment is not taken for a file's heading", () => {
  expect(shown(patchLines("--- a/q.sql\n+++ b/q.sql\n@@ -1 +0,0 @@\n--- old")).slice(2)).toEqual([
    "heading @@ -1 +0,0 @@",
    "removed -- old",
  ]);
});

test("an edit's lines spell both of its texts", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "+c", "-d"));
  const property = fc.property(lines, lines, (before, after) => {
    const diff = editLines([{ path: "f", before: before.join("\n"), after: after.join("\n") }]);
    const without = (kind: string) => diff.filter((line) => line.kind !== kind).map(({ text }) => text);
    expect([without("added"), without("removed")]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 1 });
});
