import fc from "fast-check";
import { editLines } from "./diff-lines.ts";

const shown = (input: unknown) => editLines(input).map(({ kind, text }) => `${kind} ${text}`);

test.each([
  { old_string: "a\nb", new_string: "a\nc" },
  { oldString: "a\nb\n", newString: "a\nc\n" },
  { file_path: "f", edits: [{ old_string: "a\nb", new_string: "a\nc" }] },
  { patchText: "*** Begin Patch\n a\n-b\n+c\n*** End Patch" },
  { command: ["apply_patch", "*** Begin Patch\n a\n-b\n+c\n*** End Patch\n"] },
])("each agent's form of an edit gives the same lines: %j", (input) => {
  expect(shown(input)).toEqual(["same a", "removed b", "added c"]);
});

test("a removed SQL comment is not taken for a file's heading", () => {
  expect(shown("--- a/q.sql\n+++ b/q.sql\n@@ -1 +0,0 @@\n--- old").slice(2)).toEqual([
    "heading @@ -1 +0,0 @@",
    "removed -- old",
  ]);
});

test("any input can be read, and an edit's lines spell both of its texts", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "+c", "-d"));
  const property = fc.property(fc.jsonValue(), lines, lines, (noise, before, after) => {
    editLines(noise);
    const diff = editLines({ old_string: before.join("\n"), new_string: after.join("\n") });
    const without = (kind: string) => diff.filter((line) => line.kind !== kind).map(({ text }) => text);
    expect([without("added"), without("removed")]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 1 });
});
