import { factsIn, textsOf, useScratchFile } from "../transcript/testing/files.ts";

const write = useScratchFile();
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
