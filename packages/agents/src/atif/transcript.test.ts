import { factsIn, useScratchFile } from "../transcript/testing/files.ts";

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
