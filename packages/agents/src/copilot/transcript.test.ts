import { readFileSync } from "node:fs";
import fc from "fast-check";
import { OutputReader } from "../output-reader.ts";
import { readLivePath } from "../transcript/live-path.ts";
import {
  factsIn,
  fixture,
  ofType,
  outcomesOf,
  readOn,
  textsOf,
  useScratchFile,
  wordsOf,
} from "../transcript/testing/files.ts";
import { copilotEnding } from "./ending.ts";
import { hooks } from "./hooks.ts";
import { stream } from "./stream.ts";
import { todoChanges } from "./todos.ts";
import { transcripts } from "./transcripts.ts";

const write = useScratchFile();
const folderOf = (id) => fixture(`copilot/session-state/${id}/events.jsonl`);
const [MAIN, STREAMED, SUBAGENT, LIMIT, TALK, REWOUND, PLAN, AUTOPILOT] = [1, 2, 3, 5, 6, 7, 8, 9].map((digit) =>
  folderOf(`cccccccc-1111-4111-8111-11111111111${digit}`),
);
const FORK = folderOf("7438740a-4515-4d20-9614-af71045128f9");
const endingsOf = (facts) => ofType(facts, "run.finished").map(({ status, stop_reason }) => stop_reason ?? status);

test.each([MAIN, SUBAGENT, LIMIT, TALK, REWOUND, PLAN, AUTOPILOT, FORK])(
  "%s is read whole, at once or as it grows",
  async (file) => {
    const bytes = readFileSync(file);
    const whole = await readOn(write(bytes));
    expect(whole.reader).toMatchObject({ unknown: new Map(), flaws: { damaged: 0, collisions: 0 } });
    expect(whole.reader.conversation).toMatchObject({ cwd: "/home/dev/shop", gitBranch: "main", model: "mock-model" });

    const property = fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
      const early = await readOn(write(bytes.subarray(0, cut)));
      const late = await readOn(write(bytes), early.place);
      expect([...early.steps, ...late.steps]).toEqual(whole.steps);
      expect(
        whole.steps.filter(({ fact }) => fact.text && JSON.stringify(early.place ?? {}).includes(fact.text)),
      ).toEqual([]);
    });
    await fc.assert(property, { seed: 7, numRuns: 8 });
  },
);

test("a turn gives its messages, its edits, its plan and each reply's usage", async () => {
  const facts = await factsIn(MAIN);

  expect(wordsOf(facts)).toEqual(["prompt: Fix the failing cart test. 请保持价格为整数分。"]);
  expect(textsOf(facts, "assistant")).toEqual([
    "I will run the tests first.",
    "The total ignores the quantity.",
    "Fixed. 测试已通过。",
  ]);
  expect(facts.flatMap(({ intent }) => intent?.edits ?? []).slice(1)).toEqual([
    { path: "/home/dev/shop/cart.js", before: "s + i.price, 0", after: "s + i.price * i.qty, 0" },
    { path: "/home/dev/shop/NOTES.md", after: "Prices are whole cents.\n" },
  ]);
  expect(ofType(facts, "plan.updated").flatMap(({ items }) => items)).toEqual([
    { id: "fix", text: "Fix the total", status: "pending" },
    { id: "doc", text: "Write the cart's notes", status: "pending" },
    { id: "fix", status: "completed" },
  ]);
  const usage = { model: "mock-model", input_tokens: 1000, output_tokens: 50, cache_read_tokens: 200 };
  expect(ofType(facts, "usage.reported")).toMatchObject(Array(9).fill(usage));
  expect(endingsOf(facts)).toEqual(["completed"]);
});

test("a command that exits with 1 has failed, although Copilot CLI calls it a success", async () => {
  const failed = ofType(await factsIn(MAIN), "tool.returned").filter(({ is_error }) => is_error);
  expect(failed).toMatchObject([
    { output: "FAIL: expected 500, got 250", exit_code: 1 },
    { output: "No match found", exit_code: null },
  ]);
});

test("all that the person said and ran is kept, and a command in the background gets its ending", async () => {
  const facts = await factsIn(TALK);
  const resultsOf = (command) => {
    const { call_id } = facts.find(({ intent }) => intent?.command === command);
    return outcomesOf(facts.filter((fact) => fact.call_id === call_id));
  };

  expect(wordsOf(facts)).toEqual([
    "prompt: Add discount codes.",
    "answer: Percent",
    "refusal: Keep it all in cart.js.",
    "prompt: Wait a little.",
    "mid_turn: Never use floats.",
    "prompt: Wait long.",
    "mid_turn: What did you see?",
    "prompt: Call them coupons.",
  ]);
  expect(facts.find(({ occasion }) => occasion === "answer").question).toBe("Which kind of discount?");
  expect(["touch codes.js", "sleep 6", "sleep 100", "node test.js"].map(resultsOf)).toEqual([
    ["refused"],
    ["background", "passed"],
    ["background"],
    ["failed"],
  ]);
});

test("a plan is kept as it was approved, and its file is no edit of the project", async () => {
  const facts = await factsIn(PLAN);
  expect(wordsOf(facts).slice(1)).toEqual([
    "refusal: Use a map, not a table.",
    "approved: # Plan\n1. Add a codes map.\n2. Apply it in total.",
  ]);
  expect(new Set(ofType(facts, "tool.called").map(({ intent }) => intent.kind))).toEqual(new Set(["plan"]));
});

test("autopilot's own prompts are nobody's words, and its summary is the last reply", async () => {
  const facts = await factsIn(AUTOPILOT);
  expect(wordsOf(facts)).toEqual(["prompt: Do it all."]);
  expect(facts.slice(-2)).toMatchObject([{ text: "All done." }, { status: "completed" }]);
});

test("an interrupt cancels the call, a compaction keeps its summary, and a given name is the title", async () => {
  const { entries, conversation } = await readLivePath({ file: REWOUND });
  const facts = entries.map(({ fact }) => fact);

  expect(outcomesOf(facts)).toEqual(["cancelled"]);
  expect(endingsOf(facts)).toEqual(["interrupted", "completed", "completed", "completed"]);
  expect(ofType(facts, "context.compacted")).toMatchObject([{ summary: expect.stringContaining("whole cents") }]);
  expect(conversation).toMatchObject({ title: 'Discount codes: "vouchers"', titleByUser: true });
});

test("a fork has its origin's keys up to where they part", async () => {
  const [origin, fork] = await Promise.all([REWOUND, FORK].map((file) => readOn(file)));
  const own = fork.steps.filter(({ key }) => !origin.steps.some((step) => step.key === key));
  expect(own.flatMap(({ fact }) => fact.text ?? [])).toEqual(["Try another way.", "In the fork."]);
});

test("a subagent's work is on a line of its own, and does not end its parent's turn", async () => {
  const { steps } = await readOn(SUBAGENT);
  const [own, delegated] = [steps.filter(({ subagent }) => !subagent), steps.filter(({ subagent }) => subagent)];

  expect(own.flatMap(({ fact }) => fact.text ?? fact.status ?? [])).toEqual([
    "Where are totals computed?",
    "I will ask a helper.",
    "The helper says cart.js.",
    "completed",
  ]);
  expect(wordsOf(delegated.map(({ fact }) => fact))).toEqual([]);
  expect(delegated.slice(-2)).toMatchObject([{ fact: { text: "In cart.js." } }, { fact: { status: "completed" } }]);
});

test("a usage limit ends the run", async () => {
  expect(endingsOf(await factsIn(LIMIT))).toEqual(["usage_limit"]);
});

test.each([
  [{ errorType: "rate_limit", message: "Please try again in 51 hours." }, "2026-04-18T03:00:00.000Z"],
  [
    { errorType: "rate_limit", message: "Wait for your limit to reset in 1 hour 5 minutes or switch" },
    "2026-04-16T01:05:00.000Z",
  ],
  [{ errorType: "rate_limit", message: "Wait for your limit to reset in under a minute." }, "2026-04-16T00:01:00.000Z"],
  [
    { errorType: "rate_limit", message: "Wait for your limit to reset on April 20, 2026 at 2:00 PM or" },
    new Date(2026, 3, 20, 14).toISOString(),
  ],
  [{ errorType: "quota", message: "You've run out of your included AI credits for the month." }, undefined],
  [{ errorType: "query", message: "402 You have no quota", statusCode: 402 }, undefined],
])("%j is a usage limit that resets at %s", (error, resets_at) => {
  const ending = copilotEnding(error, "2026-04-16T00:00:00.000Z");
  expect([ending.stop_reason, ending.resets_at]).toEqual(["usage_limit", resets_at]);
});

test.each([
  [{ errorType: "context_limit", message: "Too much." }, "context_full"],
  [{ errorType: "query", message: "Request exceeds the model's prompt budget after reserving output" }, "context_full"],
  [{ errorType: "authentication", message: "Try again in 2 hours.", statusCode: 401 }, "error"],
])("%j ends the run as %s", (error, reason) => {
  expect(copilotEnding(error, undefined).stop_reason).toBe(reason);
});

test.each([
  ["update todos set status='done', updated_at=datetime('now') where id in ('a', 'c');", "a completed, c completed"],
  ["UPDATE todos SET status = 'done' WHERE status = 'in_progress'", "b completed"],
  ["UPDATE todos SET status = 'done' WHERE id != 'a' AND status = 'pending' OR id = 'b'", "b completed, c completed"],
  ["UPDATE todos SET status = 'done'", "a completed, b completed, c completed"],
  ["DELETE FROM todos WHERE id = 'c'; -- it's moot\nUPDATE todos SET status = 'done' WHERE id = 'c'", "c cancelled"],
  [
    "INSERT OR IGNORE INTO todos (id, title) VALUES ('b', 'B'), ('d', 'Quote ''; DELETE FROM todos; (x, y)')",
    "d pending",
  ],
  ["UPDATE todos SET description = 'status = ''done''' WHERE id = 'a'", ""],
  ["UPDATE todos SET status = 'done' WHERE id IN (SELECT todo_id FROM todo_deps)", ""],
  ["UPDATE todos SET status = 'done' WHERE status = 'blocked' AND (id = 'a' OR id = 'b' OR id = 'c')", ""],
  ["INSERT INTO todo_deps (todo_id, depends_on) VALUES ('b', 'a')", ""],
])("the plan follows %s", (query, changes) => {
  const todos = [];
  todoChanges(
    "INSERT INTO todos (id, title, status) VALUES\n ('a', 'A', 'pending'), ('b', 'B', 'in_progress'), ('c', 'C', 'pending')",
    todos,
  );
  const items = todoChanges(query, todos).flatMap((fact) => fact.items);
  expect(items.map(({ id, status }) => `${id} ${status}`).join(", ")).toBe(changes);
});

test("the stream tells the same work as the transcript, and each reply once", async () => {
  process.env.COPILOT_HOME = fixture("copilot");
  const steps = new OutputReader(stream.reader()).write(readFileSync(fixture("copilot/stream/main.jsonl"), "utf8"));
  const told = steps.flatMap((step) => {
    if (step.type === "reply_ended") return [];
    return step.type === "delta" ? { ...step, type: "message.assistant" } : step;
  });
  const facts = await factsIn(STREAMED);
  const work = facts.filter(({ type }) => type !== "usage.reported" && type !== "message.user");
  const conversation = { type: "conversation", id: "cccccccc-1111-4111-8111-111111111112" };
  expect(told).toEqual([...work, conversation, ...ofType(facts, "usage.reported")]);
});

test("conversations are found by their folder, under COPILOT_HOME", async () => {
  const find = (folder) => transcripts.find({ env: { COPILOT_HOME: fixture("copilot") }, folders: [folder] });
  expect((await find("/home/dev")).map(({ file }) => file)).toEqual([
    FORK,
    MAIN,
    STREAMED,
    SUBAGENT,
    LIMIT,
    TALK,
    REWOUND,
    PLAN,
    AUTOPILOT,
  ]);
  expect(await find("/home/dev/sho")).toEqual([]);
});

test("its hooks take context at a start, a prompt and a tool's end, but never a subagent's", () => {
  const lines = readFileSync(fixture("copilot/hooks/subagent.jsonl"), "utf8").trim().split("\n");
  const calls = lines.flatMap((line) => hooks.read(JSON.parse(line)) ?? []);

  expect(calls.map(({ moment, contextEvent }) => [moment, contextEvent])).toEqual([
    ["started", "SessionStart"],
    ["prompted", "UserPromptSubmit"],
    ["worked", "PostToolUse"],
    ["turn_ended", null],
    ["closed", null],
  ]);
  expect(JSON.parse(hooks.reply("SessionStart", "Hi."))).toEqual({ additionalContext: "Hi." });
});
