import { intentOf } from "./intent.ts";

const editsOf = (name: string, input: unknown, paths?: string[]) =>
  (intentOf({ name, input, intent: paths && { kind: "edit", paths } }) as any).edits;

test("a stated intent is never guessed again", () => {
  const intent = { kind: "edit" as const, paths: ["a.js"], edits: [{ path: "a.js", after: "stated" }] };
  expect(intentOf({ name: "Write", input: { file_path: "b.js", content: "guessed" }, intent })).toEqual(intent);
});

test.each([
  [{ old_string: "a", new_string: "b" }, [{ path: "f", before: "a", after: "b" }]],
  [{ edits: [{ oldString: "a", newString: "" }] }, [{ path: "f", before: "a", after: "" }]],
  [{ content: "whole" }, [{ path: "f", after: "whole" }]],
  [{ changes: { f: { unified_diff: "@@ -3 +4 @@\n-a\n+b\n" } } }, [{ path: "f", before: "a", after: "b", line: 4 }]],
  [{ cmd: "apply_patch <<'E'\n*** Add File: f\n+new\n*** End Patch\nE\n" }, [{ path: "f", after: "new" }]],
  [{ unheard_of: 1 }, []],
])("an edit that was stored with only its paths gets its text from %j", (input, edits) => {
  expect(editsOf("any", input, ["f"])).toEqual(edits);
});

test("a patch gives one edit a hunk, each with its file", () => {
  const patch =
    "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ f()\n x\n-1\n+2\n@@\n+3\n*** Delete File: c\n*** End Patch";
  expect(editsOf("apply", patch)).toEqual([
    { path: "b", before: "x\n1", after: "x\n2" },
    { path: "b", before: "", after: "3" },
    { path: "c", after: "" },
  ]);
  const diff = "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n end\n";
  expect(editsOf("apply", { diff })).toEqual([{ path: "q.sql", before: "-- old\nend", after: "++ new\nend", line: 1 }]);
});

test.each([
  [{ command: ["npm", "test"] }, { kind: "shell", command: "npm test" }],
  [{ path: "a.js" }, { kind: "read", paths: ["a.js"] }],
  [
    { path: "src", pattern: "cents" },
    { kind: "search", query: "cents" },
  ],
  [{ issue: 4 }, null],
])("a script's call with %j is known by its shape", (input, intent) => {
  expect(intentOf({ name: "tool", input })).toEqual(intent);
});
