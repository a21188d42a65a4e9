// Single cases, each with a real clone and store. An answer is one letter a line: the session's, or a dot for unknown.
import { blameFile } from "@agent-continuity/cli/history/blame";
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { randomId } from "@agent-continuity/store/random";
import { startTask, TestStore } from "@agent-continuity/store/testing/test-store";
import { captureWork } from "@agent-continuity/workspace/capture-work";
import { Git } from "@agent-continuity/workspace/git";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const clones = useClones();
const t = new TestStore();
beforeAll(() => t.open("pglite"));
afterAll(() => t.close());

const text = (...lines: string[]) => `${lines.join("\n")}\n`;
const BASE = ["const timeout = 30;", "const retries = 30 / 10;", "connect(timeout, retries);"];
const HEADER = ["import fs from 'fs';", "import os from 'os';", "import path from 'path';", "import url from 'url';"];
const body = (word: string) => [1, 2, 3, 4, 5, 6].map((number) => `${word}(step${number});`);

async function shop(files: Record<string, string> = { "app.js": text(...BASE) }) {
  const { alice: clone } = clones.team(files);
  const project = randomId("sess");
  async function agent(title: string, place: object = { cwd: clone.root, work_tree: clone.root }) {
    const task = await startTask(t.alice, place, { project, title });
    const append = (fact: any) => task.append({ event_id: randomId("evt"), ...fact });
    const call = async (name: string, input: object, result: object | null = {}) => {
      const call_id = randomId("evt");
      await append({ type: "tool.called", call_id, name, input });
      if (result) await append({ type: "tool.returned", call_id, output: "", ...result });
    };
    return {
      ...task,
      call,
      edit: (old_string: string, new_string: string, result?: object | null) =>
        call("Edit", { file_path: "app.js", old_string, new_string }, result),
      write: (file_path: string, ...lines: string[]) => call("Write", { file_path, content: text(...lines) }),
      // As the first release did: the whole work in one blob, and none of the later fields.
      async record() {
        const { state, content } = await captureWork(clone.repository, {
          redactor: createRedactor({}),
          allUntracked: true,
        });
        const { changes: _changes, start_commit: _start, ...old } = state;
        await t.alice.recordWorkspace({
          session_id: task.session_id,
          ...old,
          content_base64: content?.toString("base64"),
        });
      },
    };
  }
  async function blame(path: string, content: string) {
    clone.write({ [path]: content });
    return (await blameFile([t.alice], { git: new Git(clone.root), project, path, text: content })).lines;
  }
  const authors = async (path: string, content: string) =>
    (await blame(path, content)).map(({ written }) => written?.source.title ?? ".").join("");
  return { clone, agent, blame, authors };
}

test("half a line is the agent's where it made the change, until a person changes that line again", async () => {
  const { agent, authors } = await shop();
  await (await agent("a")).edit("30;", "60;");
  const now = text("const timeout = 60;", ...BASE.slice(1), "const delay = 60;");
  expect(await authors("app.js", now)).toBe("a...");
  expect(await authors("app.js", now.replaceAll("\n", "\r\n").replace("= 60", "=60"))).toBe("a...");
  expect(await authors("app.js", now.replace("60;", "60; // seconds"))).toBe("....");
});

test.each([{ is_error: true }, { no_outcome: "refused" }, null])(
  "an edit with the result %j wrote nothing",
  async (result) => {
    const { agent, authors } = await shop();
    await (await agent("a")).edit("30;", "60;", result);
    expect(await authors("app.js", text("const timeout = 60;", ...BASE.slice(1)))).toBe("...");
  },
);

test("writing a whole file claims only what is new in it, even with no word of where the clone was", async () => {
  const { agent, authors } = await shop();
  const a = await agent("a", {});
  const typed = [...BASE, "typedByHand();"];
  await a.call(
    "Read",
    { file_path: "C:\\shop\\app.js" },
    { output: typed.map((line, n) => `  ${n + 1}→${line}`).join("\n") },
  );
  await a.write("C:\\shop\\app.js", ...typed, "disconnect();");
  expect(await authors("app.js", text(...typed, "disconnect();"))).toBe("....a");
});

test("of two attempts that share lines, the one that was kept gets them, though it came first", async () => {
  const { agent, authors } = await shop();
  await (await agent("a")).write("new.js", ...HEADER, ...body("first"));
  await (await agent("b")).write("new.js", ...HEADER, ...body("second"));
  expect(await authors("new.js", text(...HEADER, ...body("first")))).toBe("a".repeat(10));
  expect(await authors("new.js", text(...HEADER, ...body("second")))).toBe("b".repeat(10));
});

test("text that moved to another file keeps its author, but a copy and a shared header have none", async () => {
  const { clone, agent, authors } = await shop();
  const all = text(...HEADER, ...body("first"));
  await (await agent("a")).write("src/index.js", ...HEADER, ...body("first"));
  expect(await authors("lib/moved.js", all)).toBe("a".repeat(10));
  expect(await authors("index.js", text(...HEADER, ...body("mine")))).toBe(".".repeat(10));
  clone.write({ "src/index.js": all });
  expect(await authors("index.js", all)).toBe(".".repeat(10));
});

test("in recorded work, a script gets the lines that it spells out, and a person's line stays unknown", async () => {
  const { clone, agent, blame } = await shop();
  const a = await agent("a");
  await a.say("Log each connection.", "Yes, go ahead.");
  await a.write("/tmp/patch.py", "open('app.js', 'a').write(\"log('connected');\\n\")");
  await a.call("Bash", { command: "python3 /tmp/patch.py" }, { exit_code: 0 });
  const now = text("typedByHand();", ...BASE, "log('connected');");
  clone.write({ "app.js": now });
  await a.record();

  const lines = await blame("app.js", now);
  expect(lines.map(({ written }) => written?.source.request)).toEqual([
    ...Array(4).fill(undefined),
    "Log each connection.",
  ]);
  expect(lines.map(({ recorded }) => recorded?.session_id)).toEqual([a.session_id, ...Array(4).fill(undefined)]);
});

test("a rebuild finds the same, and an erasure or a deletion leaves nothing to find", async () => {
  const { agent, authors } = await shop();
  const [a, b] = [await agent("a"), await agent("b")];
  await a.edit("connect(", "checkLicenceKey();\nconnect(");
  await b.edit("30;", "60;");
  const now = text("const timeout = 60;", BASE[1]!, "checkLicenceKey();", BASE[2]!);
  await (await t.user("root", { role: "admin" })).rebuild({});
  expect(await authors("app.js", now)).toBe("b.a.");
  await t.alice.erase({ session_id: a.session_id, text: "checkLicenceKey", apply: true });
  await t.alice.deleteSession({ session_id: b.session_id, apply: true });
  expect(await authors("app.js", now)).toBe("....");
});

test("a token for another project, and anyone but its owner for a private session, is told nothing", async () => {
  const task = await startTask(t.alice, {}, { project: "closed" });
  const input = { file_path: "a.js", content: text(...BASE) };
  await task.append({ event_id: randomId("evt"), type: "tool.called", name: "Write", input });
  await task.append({ event_id: randomId("evt"), type: "tool.returned", output: "" });
  const request = { project: "closed", paths: ["a.js"] };
  const nothing = { edits: [], versions: [], is_whole: true, unindexed_events: 0 };
  const [bob, outsider] = [await t.user("bob"), await t.user("erin", { projects: ["other"] })];

  expect((await bob.findEdits(request)).edits).toHaveLength(1);
  expect(await outsider.findEdits(request)).toEqual(nothing);
  await t.alice.updateSession({ session_id: task.session_id, visibility: "private" });
  expect(await bob.findEdits(request)).toEqual(nothing);
});
