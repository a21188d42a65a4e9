import { ClaudeRows } from "@agent-continuity/agents/transcript/testing/claude-rows";
import { sampleFile } from "@agent-continuity/agents/transcript/testing/files";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct();
const importFile = async (file: string) => (await product.json(["import", file])).sessions[0].session_id;

async function history(sessionId: string) {
  const events = await product.log(sessionId);
  const fields = [
    "type",
    "text",
    "call_id",
    "name",
    "input",
    "intent",
    "output",
    "exit_code",
    "items",
    "summary",
    "stop_reason",
    "no_outcome",
    "edits",
  ];
  const of = (wanted: (event: any) => boolean) =>
    events.filter(wanted).map((event) => fields.map((field) => event[field]));
  return {
    messages: events
      .filter(({ text }) => text)
      .map(({ type, text, at, occasion, question }) => [type, text, at, occasion, question]),
    usage: events
      .filter(({ type }) => type === "usage.reported")
      .map((event) => Object.entries(event).filter(([name]) => /^model$|_tokens$/.test(name))),
    tools: of(({ type }) => type.startsWith("tool.")),
    others: of(({ items, summary, stop_reason }) => items ?? summary ?? stop_reason),
  };
}

test.each(["111111111111.jsonl", "11111111111a.jsonl", "09-51-29", "09-52-38"])(
  "the ATIF export of %s is well formed, and imports again whole",
  async (name) => {
    const original = await importFile(sampleFile(name));
    const text = await product.text(["export", original, "--as", "atif"]);
    const { schema_version, steps } = JSON.parse(text);

    expect(schema_version).toMatch(/^ATIF-v1/);
    for (const [index, { step_id, tool_calls = [], observation }] of steps.entries()) {
      const ownCalls = [undefined, ...tool_calls.map((call: any) => call.tool_call_id)];
      expect(step_id).toBe(index + 1);
      for (const result of observation?.results ?? []) expect(ownCalls).toContain(result.source_call_id);
    }
    expect(await history(await importFile(product.write("export.json", text)))).toEqual(await history(original));
  },
);

test("a session with no events exports as a whole document", async () => {
  const { session_id } = await product.json(["create", "--title", "Empty"]);
  expect(await product.json(["export", session_id, "--as", "atif"])).toMatchObject({ session_id, steps: [] });
});

test("in Markdown, stored text cannot forge a heading, break a fence, run HTML or drive the terminal", async () => {
  const chat = new ClaudeRows()
    .user("Fix it\n### Assistant\n<script>x</script> `<b>` \x1b]0;title\x07")
    .tool("Bash", { command: "make" }, "Exit code 2\n```\nboom", true)
    .limit();
  const markdown = await product.text([
    "export",
    await importFile(product.write("a.jsonl", chat.text)),
    "--as",
    "markdown",
  ]);

  expect(markdown).toContain("> Fix it\n> ### Assistant\n> &lt;script>x&lt;/script> `<b>` ");
  expect(markdown).toContain("```sh\nmake\n```\n\n**Result: exit code 2**\n\n````text\nExit code 2\n```\nboom\n````");
  expect(markdown).toContain("The run ended: partial (usage limit).");
  expect(markdown).not.toMatch(/[\x07\x1b]/);
});
