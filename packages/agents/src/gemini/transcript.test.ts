import {
  factsIn,
  fixture,
  ofType,
  outcomesOf,
  textsOf,
  useScratchFile,
  useScratchFolder,
  wordsOf,
} from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const write = useScratchFile();
const home = useScratchFolder();
const header = { sessionId: "s", projectHash: "p" };
const user = (id: string, content: unknown) => ({ id, type: "user", content });

test("the older form is one document, whose inlined files are not part of the prompt", async () => {
  const output = "Command: make\nDirectory: (root)\nOutput: oops\nError: (none)\nExit Code: 2\nSignal: 0";
  const call = {
    id: "c",
    name: "run_shell_command",
    args: { command: "make" },
    status: "success",
    result: [{ functionResponse: { response: { output } } }],
  };
  const messages = [
    user("1", "Read @a.md\n--- Content from referenced files ---\nContent from @a.md: …"),
    { id: "2", type: "gemini", content: "", toolCalls: [call] },
  ];
  expect(await factsIn(write(JSON.stringify({ messages, ...header }, null, 2)))).toMatchObject([
    { text: "Read @a.md" },
    { intent: { kind: "shell", command: "make" } },
    { output: "oops", exit_code: 2 },
  ]);
});

test("what stands in for a reply that was cut off is no message", async () => {
  const content = [{ text: "[The previous response was interrupted before it completed.]" }];
  expect(await factsIn(write([header, user("1", "one"), { id: "2", type: "gemini", content }]))).toHaveLength(1);
});

test("a rewind drops the message that it names and all after it", async () => {
  const rows = [header, user("1", "one"), user("2", "two"), user("3", "three"), { $rewindTo: "2" }, user("4", "four")];
  expect(textsOf(await factsIn(write(rows)), "user")).toEqual(["one", "four"]);
});

test("a quota error ends the run as a usage limit", async () => {
  const rows = [
    header,
    user("1", "go"),
    { id: "2", type: "error", content: "[API Error: You have exhausted your daily quota]" },
  ];
  expect((await factsIn(write(rows))).at(-1)).toMatchObject({ status: "partial", stop_reason: "usage_limit" });
});

function called(name: string, args: object, output: string, fields = {}) {
  const id = `${name}:${output}`;
  const call = {
    id,
    name,
    args,
    status: "success",
    result: [{ functionResponse: { response: { output } } }],
    ...fields,
  };
  return { id, type: "gemini", model: "m", content: "", toolCalls: [call] };
}
const read = (...rows: object[]) => factsIn(write([header, ...rows]));

test.each([
  ["Command was automatically cancelled because it exceeded the timeout.", "success", "timed_out"],
  ["Command was cancelled by user before it could complete.", "success", "cancelled"],
  ["Command moved to background (PID: 7). Output hidden.", "success", "background"],
  ["[Operation Cancelled] Reason: User denied execution.", "cancelled", "refused"],
  ["[Operation Cancelled] Reason: Operation cancelled", "cancelled", "cancelled"],
  ["Tool execution blocked: not on main", "error", "refused"],
  ["Output: (empty)\nSignal: 11", "success", "failed"],
  ["Output: Command moved to background", "success", "passed"],
])("a command's output %j has its true outcome", async (text, status, outcome) => {
  expect(outcomesOf(await read(called("run_shell_command", { command: "make" }, text, { status })))).toEqual([outcome]);
});

test("steering, answers, a plan's refusal and the approved plan are the person's words", async () => {
  const steering = { text: "User steering update:\n<user_input>\nUse tabs\n</user_input>\nAcknowledge it." };
  const facts = await read(
    user("1", [steering, { functionResponse: {} }]),
    user("2", "Background execution update:\n<background_output>Never stop.</background_output>"),
    called("ask_user", { questions: [{ question: "Which store?" }] }, '{"answers":{"0":"Redis"}}'),
    called("write_file", { file_path: "/p/plans/a.md", content: "# Big" }, "Wrote."),
    called(
      "exit_plan_mode",
      {},
      "Plan rejected. User feedback: Smaller.\n\nThe plan is stored at: /p/plans/a.md\nRevise.",
    ),
    called("replace", { file_path: "/p/plans/a.md" }, "Done.", { resultDisplay: { newContent: "# Small" } }),
    called(
      "exit_plan_mode",
      {},
      "Plan approved.\n\nThe approved implementation plan is stored at: /p/plans/a.md\nRead it.",
    ),
  );
  expect(wordsOf(facts)).toEqual(["mid_turn: Use tabs", "answer: Redis", "refusal: Smaller.", "approved: # Small"]);
});

test("the tracker is the plan, and an overwrite keeps its patch", async () => {
  const resultDisplay = {
    originalContent: "1",
    fileDiff: "--- a\tOriginal\n+++ a\tWritten\n@@ -1,1 +1,1 @@\n-1\n+2\n",
  };
  const facts = await read(
    called("tracker_create_task", { title: "Fix it" }, "Created task a1b2c3: Fix it"),
    called("tracker_update_task", { id: "a1b2c3", status: "closed" }, "Updated task a1b2c3. Status: closed"),
    called("tracker_update_task", { id: "none", status: "closed" }, "Error updating task", { status: "error" }),
    called("write_file", { file_path: "src/a", content: "2" }, "Overwrote.", { resultDisplay }),
  );
  expect(ofType(facts, "plan.updated").flatMap(({ items }) => items)).toEqual([
    { id: "a1b2c3", text: "Fix it", status: "pending" },
    { id: "a1b2c3", status: "completed" },
  ]);
  expect(facts.at(-1).edits).toEqual([{ path: "src/a", line: 1, before: "1", after: "2" }]);
});

test("conversations are also found where macOS's sandbox puts them", async () => {
  const project = ".cache/.gemini/tmp/shop";
  const HOME = home({ [`${project}/.project_root`]: "/work/shop", [`${project}/chats/session-1.jsonl`]: [header] });
  expect(await transcripts.find({ env: { HOME }, folders: ["/work/shop"] })).toMatchObject([{ conversationId: "s" }]);
});

test("each turn has its end, also in a file that is read whole", async () => {
  const reply = (id: string) => ({ id, type: "gemini", content: "Done." });
  const turn = ["message.user", "message.assistant", "run.finished"];
  const facts = await read(user("1", "one"), reply("2"), user("3", "two"), reply("4"));
  expect(facts.map(({ type }) => type)).toEqual([...turn, ...turn]);
});

test("a command run with ! is recorded before the reply that first saw it, with its exit code", async () => {
  const facts = await factsIn(fixture("gemini/user-shell.jsonl"));
  const at = facts.findIndex(({ type }) => type === "tool.called");

  expect(facts.slice(at - 1, at + 3)).toMatchObject([
    { text: "Use a list." },
    { intent: { kind: "shell", command: 'node test.js; echo "a \\`b\\` c"; exit 3' } },
    { output: "PASS\na `b` c", exit_code: 3 },
    { text: "A list it is." },
  ]);
});
