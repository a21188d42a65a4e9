import { readFileSync } from "node:fs";
import { newEvent } from "@agent-continuity/core/wire/runs";
import fc from "fast-check";
import { agentsWith, requireAgent } from "./agents.ts";
import { OutputReader } from "./output-reader.ts";

const recorded = (agent: string, name: string) => readFileSync(`tests/fixtures/${agent}/stream/${name}`, "utf8");

/** The steps that `pieces` make, with each growing reply as one message. */
async function read(agent: string, ...pieces: string[]) {
  const reader = new OutputReader((await requireAgent(agent, "stream").stream()).reader());
  const steps: any[] = [];
  let growing: { type: string; text: string } | null = null;
  for (const step of [...pieces.flatMap((piece) => reader.write(piece)), ...reader.end()]) {
    if (step.type === "conversation") continue;
    if (step.type === "delta") {
      if (!growing) steps.push((growing = { type: "message.assistant", text: "" }));
      growing.text += step.text;
      continue;
    }
    growing = null;
    if (step.type !== "reply_ended") steps.push(step);
  }
  return steps;
}

const ofType = (steps: any[], type: string) => steps.filter((step) => step.type === type);
const replies = (steps: any[]) => ofType(steps, "message.assistant").map(({ text }) => text);

// Copilot CLI's tokens are counted in its transcript.
process.env.COPILOT_HOME = "tests/fixtures/copilot";

// These were all run against one script.
describe.each(["claude", "codex", "opencode", "gemini", "copilot"])("the stream of %s", (agent) => {
  const main = recorded(agent, "main.jsonl");

  test("gives each reply once, without reasoning or the prompt", async () => {
    expect(replies(await read(agent, main))).toEqual([
      "I will run the tests first.",
      "The test fails: total() ignores the quantity.",
      "Checking again.",
      "Fixed: total() now multiplies by quantity. 测试已通过，下一步：添加折扣码。",
    ]);
  });

  test("pairs each call with its result, and says what the call does", async () => {
    const steps = await read(agent, main);
    const calls = ofType(steps, "tool.called");
    const results = ofType(steps, "tool.returned");
    const firstTest = calls.find(({ intent }) => intent?.command === "node test.js");

    expect(results).toHaveLength(calls.length);
    expect(new Set(results.map(({ call_id }) => call_id))).toEqual(new Set(calls.map(({ call_id }) => call_id)));
    expect(results.find(({ call_id }) => call_id === firstTest.call_id).output).toContain("FAIL: expected 500");
    expect(calls.filter(({ intent }) => intent?.kind === "edit")).toHaveLength(2);
    expect(ofType(steps, "plan.updated").at(-1).items.at(-1).status).toBe("completed");
  });

  test("counts the tokens of its eight replies once", async () => {
    const usages = ofType(await read(agent, main), "usage.reported");
    const sum = (field) => usages.reduce((total, usage) => total + usage[field], 0);
    // Codex and Gemini CLI print only the sum.
    expect(usages).toHaveLength(["codex", "gemini"].includes(agent) ? 1 : 8);
    expect(["input_tokens", "cache_read_tokens", "output_tokens"].map(sum)).toEqual([8000, 1600, 400]);
  });
});

describe.each(agentsWith("stream").map(({ name }) => name))("any stream, here of %s,", (agent) => {
  const main = recorded(agent, "main.jsonl");

  test("reads the same however it is cut into pieces", async () => {
    const whole = await read(agent, main);
    const cuts = fc.array(fc.nat(main.length), { maxLength: 60 });
    const property = fc.asyncProperty(cuts, async (places) => {
      const sorted = [0, ...places.toSorted((a, b) => a - b)];
      expect(await read(agent, ...sorted.map((from, index) => main.slice(from, sorted[index + 1])))).toEqual(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("reads the same with a byte order mark, CRLF, blank lines and warnings between its records", async () => {
    const noisy = `\uFEFF${main.replaceAll("\n", "\r\n\r\nwarning: slow\r\n")}{"type":"cut of`;
    expect(await read(agent, noisy)).toEqual(await read(agent, main));
  });

  test("gives only valid events, whatever is done to its records", async () => {
    const lines = main.trimEnd().split("\n");
    const damage = fc.record({ line: fc.nat(lines.length - 1), field: fc.nat(40), value: fc.jsonValue() });
    const property = fc.asyncProperty(fc.array(damage, { maxLength: 40 }), async (damages) => {
      const damaged = [...lines];
      for (const { line, field, value } of damages) {
        let index = 0;
        damaged[line] = JSON.stringify(JSON.parse(damaged[line]!), (_, old) => (index++ === field ? value : old));
      }
      for (const step of await read(agent, damaged.join("\n"))) {
        newEvent.parse({ ...step, event_id: `evt_${"0".repeat(32)}` });
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });

  test("takes other output for the reply, to the last character", async () => {
    const piece = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\n", "{", "{\n", "}\n", " ", '{"a":1}\n'));
    const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
      expect(replies(await read(agent, ...pieces)).join("")).toBe(pieces.join(""));
    });
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });
});

test.each([
  ["claude", "limit.jsonl", ["Starting on discount codes."]],
  ["codex", "limit.jsonl", ["Starting on discount codes."]],
  ["gemini", "limit.jsonl", ["Starting on discount codes."]],
  ["copilot", "limit.jsonl", ["Starting on discount codes."]],
  ["opencode", "rate.jsonl", []],
])("%s: a limit ends the run as partial, and is no reply", async (agent, name, said) => {
  const steps = await read(agent, recorded(agent, name));
  expect(steps.at(-1)).toMatchObject({ type: "run.finished", status: "partial", stop_reason: "usage_limit" });
  expect(replies(steps)).toEqual(said);
});

test.each([
  ["claude", "partial.jsonl"],
  ["claude", "json.jsonl"],
  ["gemini", "json.json"],
])("%s: %s gives its reply once", async (agent, name) => {
  const steps = await read(agent, recorded(agent, name));
  expect(ofType(steps, "usage.reported").at(-1)).toMatchObject({ input_tokens: 1000, output_tokens: 50 });
  expect(steps.filter(({ type }) => type !== "usage.reported")).toEqual([
    { type: "message.assistant", text: "Hello. 你好。" },
    { type: "run.finished", status: "completed" },
  ]);
});

test("a subagent's work is not its parent's", async () => {
  const steps = await read("claude", recorded("claude", "subagent.jsonl"));
  expect(ofType(steps, "tool.called").map(({ name }) => name)).toEqual(["Agent"]);
  expect(replies(steps)).not.toContain("cart.js has 4 lines.");
});

test("what an agent says to itself when it compacts is no reply", async () => {
  const [compacted] = await read("claude", recorded("claude", "compact.jsonl"));
  expect(compacted).toEqual({ type: "context.compacted", summary: expect.stringContaining("next step is discount") });
  expect(replies(await read("opencode", recorded("opencode", "compact.jsonl"))).join()).not.toContain("Continue if");
});

const geminiCommand = (result) => [
  { type: "tool_use", tool_id: "1", tool_name: "run_shell_command", parameters: { command: "npm test" } },
  { type: "tool_result", tool_id: "1", ...result },
];
const claudeCommand = (tool_use_result, block) => [
  { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "1", ...block }] }, tool_use_result },
];
const codexCommand = (item) => [{ type: "item.completed", item: { id: "1", type: "command_execution", ...item } }];

test.each([
  ["claude", "background", claudeCommand({ backgroundTaskId: "b1" }, { content: "" })],
  ["claude", "timed_out", claudeCommand({}, { is_error: true, content: "Exit code 143\nCommand timed out after 2m" })],
  ["codex", "refused", codexCommand({ status: "declined" })],
  [
    "codex",
    "background",
    [{ type: "item.started", item: { id: "1", type: "command_execution" } }, { type: "turn.completed" }],
  ],
  ["codex", "timed_out", codexCommand({ status: "failed", exit_code: 124 })],
  ["gemini", "timed_out", geminiCommand({ status: "success", output: "Command was automatically cancelled because" })],
  ["gemini", undefined, geminiCommand({ status: "success", output: "FAIL" })],
])("%s: a command that is %s neither passed nor failed", async (agent, reason, records) => {
  const steps = await read(agent, ...records.map((record) => `${JSON.stringify(record)}\n`));
  const [{ no_outcome, exit_code, is_error }] = ofType(steps, "tool.returned");
  expect([no_outcome, exit_code, is_error]).toEqual([reason, null, undefined]);
});

test("a command that Claude Code sent to the background gets its outcome when it ends", async () => {
  const summary = 'Background command "npm test" failed with exit code 3';
  const notice = { type: "system", subtype: "task_notification", tool_use_id: "1", summary };
  expect(await read("claude", JSON.stringify(notice))).toMatchObject([{ call_id: "1", exit_code: 3, is_error: true }]);
});

test("a tool that Codex refused is an error, with the reason", async () => {
  const [result] = ofType(await read("codex", recorded("codex", "mcp-default.jsonl")), "tool.returned");
  expect(result).toMatchObject({ is_error: true, output: expect.stringContaining("requires approval") });
});

test.each([
  [String.raw`/bin/bash -lc 'echo '\''a b'\'''`, "echo 'a b'"],
  [String.raw`/bin/zsh -lc "grep \"a\\.b\" \d"`, String.raw`grep "a\.b" \d`],
  ["bash -lc ls", "ls"],
  ["git status", "git status"],
])("Codex's %s is the command %s", async (command, typed) => {
  const record = { type: "item.started", item: { id: "item_1", type: "command_execution", command } };
  expect(await read("codex", JSON.stringify(record))).toMatchObject([{ intent: { kind: "shell", command: typed } }]);
});
