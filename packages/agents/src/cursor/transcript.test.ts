// These rows are made up, after published descriptions of Cursor's files.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readLivePath } from "../transcript/live-path.ts";
import {
  factsIn,
  jsonLines,
  ofType,
  readOn,
  useScratchFile,
  useScratchFolder,
  wordsOf,
} from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const [write, folderWith] = [useScratchFile(), useScratchFolder()];
const ID = "dddddddd-1111-4111-8111-111111111111";
const row = (role, ...content) => ({ role, message: { content } });
const text = (words) => ({ type: "text", text: words });
const tool = (name, input) => ({ type: "tool_use", name, input });
const prompt = (words, time = "3:01 PM (UTC-5)") =>
  row("user", text(`<timestamp>Monday, Aug 24, 2026, ${time}</timestamp>\n<user_query>\n${words}\n</user_query>`));
const ended = (status, error?) => ({ type: "turn_ended", status, error });

test("a turn gives the person's words, the replies, the edits and the plan", async () => {
  const file = write([
    row("user", text("<user_info>OS: linux</user_info>\n<rules>Be kind.</rules>")),
    prompt("Keep <b>this</b> and </user_query> too."),
    row("assistant", text("Planning.\n\n[REDACTED]"), tool("TodoWrite", { todos: [{ id: "1", content: "Fix it" }] })),
    row("assistant", text("[REDACTED]"), tool("StrReplace", { path: "/shop/a.js", old_string: "a", new_string: "b" })),
    row("assistant", tool("TodoWrite", { merge: true, todos: [{ id: "1", status: "completed" }] })),
    row("assistant", text("Done.")),
    ended("success"),
  ]);
  const { entries, format, unknown } = await readLivePath({ file });
  const facts: any[] = entries.map(({ fact }) => fact);

  expect({ format, unknown, at: entries[0].at }).toEqual({
    format: "cursor",
    unknown: {},
    at: "2026-08-24T20:01:00.000Z",
  });
  expect(facts.flatMap((fact) => fact.text ?? fact.status ?? [])).toEqual([
    "Keep <b>this</b> and </user_query> too.",
    "Planning.",
    "Done.",
    "completed",
  ]);
  expect(facts.flatMap(({ intent }) => intent?.edits ?? [])).toEqual([{ path: "/shop/a.js", before: "a", after: "b" }]);
  expect(ofType(facts, "plan.updated")).toMatchObject([
    { mode: "replace", items: [{ id: "1", text: "Fix it", status: "pending" }] },
    { mode: "merge", items: [{ id: "1", status: "completed" }] },
  ]);
});

test.each([
  ["11:30 AM (UTC+5:30)", "2026-08-24T06:00:00.000Z"],
  ["12:05 AM (UTC)", "2026-08-24T00:05:00.000Z"],
  ["noonish", undefined],
])("a prompt sent at %s has the time %s", async (time, at) => {
  expect((await readOn(write([prompt("Hi.", time)]))).steps[0].at).toBe(at);
});

test.each([
  [ended("error", "Other Models usage limit reached"), "usage_limit"],
  [ended("error", "User aborted request"), "interrupted"],
  [ended("aborted"), "interrupted"],
  [ended("error", "Connection failed"), "error"],
])("%j ends the run as %s", async (end, stop_reason) => {
  expect((await factsIn(write([prompt("Hi."), end]))).at(-1)).toMatchObject({ stop_reason });
});

test("keys stay when Cursor takes a turn's end out, and when it moves the file", async () => {
  const first = [prompt("Again."), row("assistant", tool("Shell", { command: "ls" }))];
  const home = folderWith({
    [`${ID}.jsonl`]: [...first, ended("error", "Rate limit reached")],
    [`${ID}/${ID}.jsonl`]: [...first, ...first],
  });
  const [early, late] = await Promise.all(
    [`${ID}.jsonl`, `${ID}/${ID}.jsonl`].map((name) => readOn(path.join(home, name))),
  );
  const keys = late.steps.map(({ key }) => key);

  expect(keys.slice(0, 4)).toEqual(early.steps.map(({ key }) => key));
  expect(new Set(keys).size).toBe(7);
});

test("a conversation is found in the folder that it worked in, among those whose names look alike", async () => {
  const home = folderWith({ "my-shop/a": "", "my/shop/a": "", "my-shop/文档/a": "", "other/a": "" });
  const save = (folder, name, ...calls) => {
    const project = path
      .join(home, folder)
      .slice(1)
      .replace(/[^a-z\d]/gi, "-");
    const file = path.join(home, ".cursor/projects", project, "agent-transcripts", name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, jsonLines([prompt("Hi."), row("assistant", ...calls)]));
    return file;
  };
  const read = (folder) => tool("Read", { path: path.join(home, folder, "a") });
  save("my-shop", "one.jsonl", read("my-shop"));
  save("my-shop", "two.jsonl", read("my/shop"));
  save("my-shop", "unsure.jsonl");
  utimesSync(save("other", `${ID}.jsonl`), 1, 1);
  const [parent, child] = [save("other", `${ID}/${ID}.jsonl`), save("other", `${ID}/subagents/helper.jsonl`)];
  const find = async (folder) => {
    const found = await transcripts.find({ env: { HOME: home }, folders: [path.join(home, folder)] });
    return found.map(({ file }) => path.basename(file) + (file === parent ? " nested" : ""));
  };

  expect([await find("my-shop"), await find("my"), await find("other")]).toEqual([
    ["one.jsonl"],
    ["two.jsonl"],
    [`${ID}.jsonl nested`],
  ]);
  expect(await transcripts.subagents({ file: parent }, ID)).toEqual([{ file: child }]);
  expect((await readLivePath({ file: child })).conversation).toMatchObject({
    parentId: ID,
    cwd: path.join(home, "other"),
  });
  expect(wordsOf(await factsIn(parent))).toEqual(["prompt: Hi."]);
});
