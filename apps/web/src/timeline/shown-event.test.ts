import { toShown } from "./shown-event.ts";

test("what a folded row says is true of the whole event, however much of it is cut", () => {
  const before = "an old line\n".repeat(20_000);
  const output = `${"ok\n".repeat(50_000)}FAIL`;
  const result = toShown({ type: "tool.returned", output, edits: [{ path: "f", before, after: "new" }] } as any);
  expect(result).toMatchObject({ clipped: true, output: expect.stringMatching(/FAIL$/) });
  expect(result.lineCounts).toEqual({ added: 1, removed: 20_000, mayRemoveMore: false });
  expect(JSON.stringify(result).length).toBeLessThan(100_000);

  const changed_files = Array.from({ length: 700 }, (_, index) => `${index}.ts`);
  expect(toShown({ type: "workspace.captured", changed_files } as any)).toMatchObject({ changed_files });
});
