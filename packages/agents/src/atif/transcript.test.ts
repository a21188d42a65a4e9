import { factsIn, readOn, useScratchFile } from "../transcript/testing/files.ts";

const write = useScratchFile();

test("another tool's trajectory gives messages, calls with their intent, results and its summary", async () => {
  const steps = [
    { source: "system", message: "You are an agent." },
    { source: "user", message: [{ type: "text", text: "Make a.txt" }] },
    {
      source: "agent",
      message: "On it.",
      reasoning_content: "Private.",
      tool_calls: [
        { tool_call_id: "c", function_name: "str_replace_editor", arguments: { command: "create", path: "a.txt" } },
      ],
      observation: { results: [{ content: "Created." }] },
    },
    { source: "system", message: "Performed context summarization." },
    { source: "user", message: "So far: a.txt exists." },
  ];
  const document = {
    schema_version: "ATIF-v1.6",
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
  };

  expect(await factsIn(write(JSON.stringify(document)))).toMatchObject([
    { type: "message.user", text: "Make a.txt" },
    { type: "message.assistant", text: "On it." },
    { call_id: "c", intent: { kind: "edit", paths: ["a.txt"] } },
    { call_id: "c", output: "Created." },
    { type: "context.compacted", summary: "So far: a.txt exists." },
  ]);
});

test("a compaction's observation is its summary, and reading more moves no key that version 0.1 stored", async () => {
  const edit = { function_name: "Edit", arguments: { file_path: "a", old_string: "1", new_string: "2" } };
  const steps = [
    { source: "agent", tool_calls: [edit], metrics: { prompt_tokens: 30, cached_tokens: 20, completion_tokens: 5 } },
    { source: "system", message: "Context compaction finished", observation: { results: [{ content: "So far." }] } },
    { source: "user", message: "Never rewrite b." },
    { source: "user", message: "Go on." },
  ];
  const read = await readOn(write(JSON.stringify({ schema_version: "ATIF-v1.7", session_id: "s", steps })));

  expect(read.steps.map(({ fact }) => fact)).toMatchObject([
    { intent: { edits: [{ path: "a", before: "1", after: "2" }] } },
    { input_tokens: 10, cache_read_tokens: 20, output_tokens: 5 },
    { type: "context.compacted", summary: "So far." },
    { type: "message.user", text: "Never rewrite b." },
    { type: "message.user", text: "Go on." },
  ]);
  expect(read.steps.at(-1).key).toBe("101edf25feb9b92225099f2858ebd556af83671947e43048fa6547cebf858e95");
});
