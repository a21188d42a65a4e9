import { factsIn, textsOf, useScratchFile } from "../transcript/testing/files.ts";
import { scriptedCalls } from "./script.ts";

const write = useScratchFile();
const event = (type: string, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
const item = (type: string, fields = {}) => ({ type: "response_item", payload: { type, ...fields } });
const call = (call_id: string, name: string, input: object) =>
  item("function_call", { call_id, name, arguments: JSON.stringify(input) });
const output = (call_id: string, text: string) => item("function_call_output", { call_id, output: text });
const turn = (message: string) => [
  event("task_started", { turn_id: `turn-${message}` }),
  event("user_message", { message }),
];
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
