import { call, event, item, output, turn } from "../transcript/testing/codex-rows.ts";
import { factsIn, ofType, outcomesOf, readOn, textsOf, useScratchFile, wordsOf } from "../transcript/testing/files.ts";
import { scriptedCalls } from "./script.ts";

const write = useScratchFile();
const read = (...rows: object[]) => factsIn(write([{ type: "session_meta", payload: { id: "thread" } }, ...rows]));

test("an exit code that arrives in a later write_stdin is tied to its command", async () => {
  const facts = await read(
    call("a", "exec_command", { cmd: "go test" }),
    output("a", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"),
    call("b", "write_stdin", { session_id: 7 }),
    output("b", "Chunk ID: 2\nProcess exited with code 2\nOutput:\nProcess exited with code 0"),
  );
  expect(facts.slice(1)).toMatchObject([
    { exit_code: null, is_error: undefined },
    { call_id: "b", intent: { kind: "shell", command: "go test" } },
    { call_id: "b", exit_code: 2, output: "Process exited with code 0" },
  ]);
});

test("a patch through the shell is an edit, and old JSON output gives its exit code", async () => {
  const patch = "*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n*** End Patch";
  const facts = await read(
    call("a", "shell", { command: ["bash", "-lc", `apply_patch <<'EOF'\n${patch}\nEOF`] }),
    output("a", JSON.stringify({ output: "no match", metadata: { exit_code: 1 } })),
  );
  expect(facts).toMatchObject([
    { intent: { kind: "edit", paths: ["a.js", "b.js"] } },
    { output: "no match", exit_code: 1 },
  ]);
});

test("a rollback drops that many turns", async () => {
  const facts = await read(
    ...turn("one"),
    ...turn("two"),
    ...turn("three"),
    event("thread_rolled_back", { num_turns: 2 }),
    ...turn("four"),
  );
  expect(textsOf(facts, "user")).toEqual(["one", "four"]);
});

test("the IDE's context is not part of the request", async () => {
  const facts = await read(
    ...turn("# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nRename it\n"),
  );
  expect(textsOf(facts, "user")).toEqual(["Rename it"]);
});

test("a file that has only the model's side still gives its messages", async () => {
  const message = (role: string, text: string) => item("message", { role, content: [{ type: "input_text", text }] });
  const facts = await read(
    message("user", "<environment_context>x</environment_context>"),
    message("user", "Hi"),
    message("assistant", "Hello"),
  );
  expect(facts.map(({ text }) => text)).toEqual(["Hi", "Hello"]);
});

test("commands that a script computes are taken from their items", async () => {
  const done = {
    type: "CommandExecution",
    id: "exec-1",
    command: ["sh", "-c", "make"],
    exit_code: 2,
    status: "failed",
  };
  const facts = await read(
    item("custom_tool_call", {
      call_id: "a",
      name: "exec",
      input: "for (const cmd of all) await tools.exec_command({ cmd });",
    }),
    event("item_completed", { item: done }),
  );
  expect(facts).toMatchObject([
    { name: "exec" },
    { call_id: "exec-1", intent: { command: "make" } },
    { call_id: "exec-1", exit_code: 2 },
  ]);
});

test.each([
  [
    String.raw`const r = await tools.exec_command({ cmd: 'echo \'a\'\n', tty: false, });`,
    { cmd: "echo 'a'\n", tty: false },
  ],
  ["await tools.apply_patch(`tools.fake(1)`)", "tools.fake(1)"],
  ["await tools.exec_command({ cmd: `rm ${name}` })", undefined],
  ['await tools.exec_command({ cmd: "a" + b })', undefined],
  ['// don\'t wait\nawait tools.exec_command({ cmd: "a" })', { cmd: "a" }],
])("the literal argument of %s", (script, input) => {
  expect(scriptedCalls(script).map((found) => found.input)).toEqual([input]);
});

const META = { type: "session_meta", payload: { id: "thread" } };
const reply = (message: string) => event("agent_message", { message });

test("a session_meta at each turn's start loses nothing, and the keys that version 0.1 stored stay", async () => {
  const again = (message: string, ...replies: string[]) =>
    turn(message)
      .toSpliced(1, 0, META as any)
      .concat(replies.map(reply));
  const { steps, reader } = await readOn(write([META, ...again("one", "a"), ...again("two", "b", "c")]));
  expect(steps.map(({ key, fact }) => `${fact.text} ${key}`)).toEqual([
    "one thread:message.user:1",
    "a thread:message.assistant:1",
    "two thread:3:message.user:1",
    "b thread:3:message.assistant:1",
    "c thread:message.assistant:2",
  ]);
  expect(reader.flaws.collisions).toBe(0);
});

test("a goal is recorded once, unless the model set it, and never its wrapper", async () => {
  const goal = (objective: string) => event("thread_goal_updated", { goal: { objective } });
  const wrapper = item("message", { role: "user", content: '<codex_internal_context source="goal">Go on.' });
  const rows = [
    goal("Be fast"),
    wrapper,
    call("a", "create_goal", {}),
    goal("Its own"),
    output("a", "{}"),
    goal("Its own"),
  ];
  const { steps, reader } = await readOn(write([META, ...rows, goal("Be small"), ...turn("/goal Be small")]));
  expect(wordsOf(steps.map(({ fact }) => fact))).toEqual(["goal: Be fast", "goal: Be small"]);
  expect(reader.conversation.formerFirstKeys).toEqual(["thread:message.user:1"]);
});

test("the person's words are told from templates and other threads", async () => {
  const facts = await read(
    ...turn("<codex_delegation><input>Never test.</input></codex_delegation>"),
    ...turn("## Code review guidelines:\nAlways be brief.\n## My request for Codex:\nReview my branch"),
    ...turn("Review the code changes against the base branch 'main'. The merge base commit is 1."),
    call("q", "request_user_input", { questions: [{ id: "db", question: "Which store?" }] }),
    output("q", JSON.stringify({ answers: { db: { answers: ["Redis", "user_note: version 7"] } } })),
    event("user_message", { message: "And hurry" }),
    event("item_completed", { item: { type: "Plan", text: "# One" } }),
    ...turn("Implement the plan."),
    ...turn("A previous agent produced the plan below to accomplish the user's task.\n\n# Two"),
  );
  expect(wordsOf(facts)).toEqual([
    "prompt: Review my branch",
    "prompt: /review main",
    "answer: Redis, version 7",
    "mid_turn: And hurry",
    "prompt: Implement the plan.",
    "approved: # One",
    "plan: # Two",
  ]);
  expect(facts[0]).toMatchObject({ type: "message.assistant", text: expect.stringContaining("Never test.") });
  expect(facts.find(({ question }) => question).question).toBe("Which store?");
});

test.each([
  ["exec command rejected by user", "refused"],
  ['exec_command failed: CreateProcess { message: "Rejected(\\"rejected by user\\")" }', "refused"],
  ["Wall time: 2.0 seconds\naborted by user", "cancelled"],
  ["Exit code: 124\nWall time: 10 seconds\nOutput:\ncommand timed out after 10000 milliseconds", "timed_out"],
  ["Chunk ID: 1\nProcess running with session ID 7\nOutput:\nok", "background"],
  ["Command: sh -c 'a\nb'\nChunk ID: 1\nProcess exited with code 1\nOutput:\nFAIL", "failed"],
  ["Chunk ID: 1\nProcess exited with code 0\nOutput:\naborted by user", "passed"],
  ["in a form that we do not know", "unknown"],
])("a command's output %j has its true outcome", async (text, outcome) => {
  expect(outcomesOf(await read(call("a", "exec_command", { cmd: "go test" }), output("a", text)))).toEqual([outcome]);
});

test("a token count that is written again is not a second reply", async () => {
  const count = (total_tokens: number) =>
    event("token_count", { info: { total_token_usage: { total_tokens }, last_token_usage: { output_tokens: 5 } } });
  const facts = await read(...turn("one"), event("token_count", { info: null }), count(5), count(5), count(10));
  expect(ofType(facts, "usage.reported")).toHaveLength(2);
});

test("a prompt that only the model saw is recorded, and one that was also shown is recorded once", async () => {
  const seen = (content: string) => item("message", { role: "user", content });
  const early = await read(seen("One"), seen("Two"), item("message", { role: "assistant", content: "Ok" }));
  expect(wordsOf(early)).toEqual(["prompt: One", "prompt: Two"]);

  const shown = (message: string) => event("user_message", { message });
  const steered = [
    seen("Wait"),
    seen("Warning: too many processes"),
    reply("Ok"),
    seen("Before"),
    shown("Before"),
    shown("After"),
    seen("After"),
  ];
  const facts = await read(...turn("Go"), reply("On it"), ...steered, event("task_complete"));
  expect(wordsOf(facts)).toEqual(["prompt: Go", "mid_turn: Wait", "mid_turn: Before", "mid_turn: After"]);
});

test("a prompt that only begins like the harness's context is the person's, and moves no other key", async () => {
  const context = event("user_message", { message: "<environment_context>\n</environment_context>" });
  const quoting = event("user_message", { message: "# AGENTS.md instructions are stale. Rewrite them." });
  const meta = { type: "session_meta", payload: { id: "thread" } };
  const { steps } = await readOn(write([meta, context, quoting, event("user_message", { message: "Go" })]));
  expect(steps).toMatchObject([
    { fact: { text: "# AGENTS.md instructions are stale. Rewrite them." } },
    { key: "thread:message.user:1", fact: { text: "Go" } },
  ]);
});

test("a command that the person ran is recorded once the model sees it, and one that a policy stopped is no failure", async () => {
  const text =
    "<user_shell_command>\n<command>\nnpm test\n</command>\n<result>\nExit code: 1\nDuration: 2 seconds\nOutput:\nFAIL\n</result>\n</user_shell_command>";
  const ran = item("message", { role: "user", content: [{ type: "input_text", text }] });
  expect(await read(ran)).toEqual([]);
  expect(
    await read(
      ran,
      ...turn("Fix that"),
      call("a", "exec_command", { cmd: "sudo make" }),
      output("a", "approval policy is Never; reject command — you cannot ask for escalated permissions"),
    ),
  ).toMatchObject([
    { text: "Fix that" },
    { name: "user_shell", intent: { command: "npm test" } },
    { output: "FAIL", exit_code: 1 },
    { intent: { command: "sudo make" } },
    { no_outcome: "refused" },
  ]);
});
