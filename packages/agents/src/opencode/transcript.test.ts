import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readLivePath } from "../transcript/live-path.ts";
import { conversationsIn } from "../transcript/open.ts";
import {
  factsIn,
  fixture,
  outcomesOf,
  textsOf,
  useScratchFile,
  useScratchFolder,
  wordsOf,
} from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const write = useScratchFile();
const home = useScratchFolder();
const DATABASE = fixture("opencode/opencode.db");
const EXPORT = fixture("opencode/export/main.json");
const conversationId = JSON.parse(readFileSync(EXPORT, "utf8")).info.id;

test("the database, with its last turn only in the log, reads like the export and is left untouched", async () => {
  const before = readdirSync(fixture("opencode"));
  expect((await readLivePath({ file: DATABASE, conversationId })).entries).toEqual(
    (await readLivePath({ file: EXPORT })).entries,
  );
  expect(await conversationsIn(DATABASE)).toHaveLength(6);
  expect(readdirSync(fixture("opencode"))).toEqual(before);
});

test("a commit that is torn in the log is not seen", async () => {
  const file = write("");
  copyFileSync(DATABASE, file);
  writeFileSync(`${file}-wal`, readFileSync(`${DATABASE}-wal`).subarray(0, -2000));
  const { entries } = await readLivePath({ file, conversationId });
  expect(
    textsOf(
      entries.map(({ fact }) => fact),
      "user",
    ).at(-1),
  ).toBe("Fill the context.");
});

test("a damaged database is refused with the reason", async () => {
  const file = write(readFileSync(DATABASE).fill(0xff, 100, 8192));
  writeFileSync(`${file}-wal`, "");
  await expect(conversationsIn(file)).rejects.toMatchObject({ code: "invalid_input" });
});

const withReply = (created: number, parts: object[]) =>
  factsIn(
    write(
      JSON.stringify({ info: { id: "ses_1" }, messages: [{ info: { role: "assistant", time: { created } }, parts }] }),
    ),
  );

test("a reply under way is read only as far as it has settled", async () => {
  const facts = await withReply(Date.now(), [
    { type: "text", text: "Whole.", time: { start: 1, end: 2 } },
    { type: "text", text: "Half a sen", time: { start: 3 } },
  ]);
  expect(facts).toEqual([{ type: "message.assistant", text: "Whole." }]);
});

test("a reply that stays empty is a usage limit, but not at once", async () => {
  expect(await withReply(Date.now() + 600_000, [])).toEqual([]);
  expect(await withReply(Date.now() - 600_000, [])).toMatchObject([{ status: "partial", stop_reason: "usage_limit" }]);
});

test("a SQLite file of some other program is not taken for OpenCode's", async () => {
  const renamed = readFileSync(DATABASE, "latin1").replaceAll("part", "bolt");
  const file = `${home({ "other.db": Buffer.from(renamed, "latin1") })}/other.db`;
  await expect(conversationsIn(file)).rejects.toThrow("is a SQLite database, but holds no conversations");
});

test.each([
  ["opencode-local.db", undefined],
  ["mine.db", "mine.db"],
])("%s is found, past a damaged database and a copy", async (name, OPENCODE_DB) => {
  const bytes = readFileSync(DATABASE);
  const damaged = Buffer.from(bytes).fill(0xff, 100, 8192);
  const XDG_DATA_HOME = home({
    [`opencode/${name}`]: bytes,
    "opencode/opencode-old.db": bytes,
    "opencode/opencode.db": damaged,
  });
  const unreadable: string[] = [];
  const found = await transcripts.find({
    env: { XDG_DATA_HOME, OPENCODE_DB },
    onSkipped: (file) => unreadable.push(file),
  });

  expect(found.filter((each) => each.conversationId === conversationId)).toMatchObject([
    { file: `${XDG_DATA_HOME}/opencode/${name}` },
  ]);
  expect(unreadable).toEqual([`${XDG_DATA_HOME}/opencode/opencode.db`]);
});

const message = (role: string, created: number, ...parts: object[]) => ({
  info: { id: `msg_${created}`, role, time: { created, completed: role === "assistant" ? created + 5 : undefined } },
  parts,
});
const text = (words: string) => ({ type: "text", text: words });
const tool = (name: string, state: object) => ({ type: "tool", tool: name, state: { status: "completed", ...state } });
const read = (...messages: object[]) => factsIn(write(JSON.stringify({ info: { id: "ses_1" }, messages })));

test.each([
  [
    {
      output: "<shell_metadata>\nshell tool terminated command after exceeding timeout 9 ms.",
      metadata: { exit: null },
    },
    "timed_out",
  ],
  [{ output: "<metadata>\nUser aborted the command\n</metadata>" }, "cancelled"],
  [{ status: "error", error: "Tool execution aborted" }, "cancelled"],
  [{ status: "error", error: "The user rejected permission to use this specific tool call." }, "refused"],
  [{ output: "User aborted the command", metadata: { exit: 0 } }, "passed"],
  [{ output: "FAIL" }, "unknown"],
])("a command in the state %j has its true outcome", async (state, outcome) => {
  expect(outcomesOf(await read(message("assistant", 1, tool("bash", state))))).toEqual([outcome]);
});

test("the person's words are told from skills and templates", async () => {
  const skill = "Never guess.\n\nBase directory for this skill: /s/triage\nRelative paths in this skill are relative.";
  const review =
    "You are a code reviewer. Your job is to review code changes.\n\n---\n\nInput: a4d\n\n---\nNever praise.";
  const error = "The user rejected permission to use this specific tool call with the following feedback: Not vendor/.";
  const asked = {
    input: { questions: [{ question: "Which?" }, { question: "Why?" }] },
    metadata: { answers: [["A", "B"], []] },
  };
  const facts = await read(
    message("user", 10, text(`${skill}\n\nuploads hang`)),
    message("user", 20, { type: "subtask", command: "review", prompt: review }),
    message("assistant", 30, tool("edit", { status: "error", error }), tool("question", asked)),
    message("user", 32, text("And hurry")),
    message("user", 40, { ...text("The plan at a.md has been approved, you can now edit files."), synthetic: true }),
  );
  expect(wordsOf(facts)).toEqual([
    "prompt: /triage uploads hang",
    "prompt: /review a4d",
    "refusal: Not vendor/.",
    "answer: A, B",
    "mid_turn: And hurry",
    "approved: The plan at a.md",
  ]);
});

describe("a custom command", () => {
  const RULE = "Never skip the tests, and never push by force.";
  const typedAs = async (files: Record<string, string>, part: object) => {
    const directory = `${home({ ...files, ".git": "", "web/a": "" })}/web`;
    const session = { info: { id: "ses_1", directory }, messages: [message("user", 1, part)] };
    return textsOf(await factsIn(write(JSON.stringify(session))), "user");
  };

  test.each([
    [`${RULE} Ship $ARGUMENTS now.`, `${RULE} Ship v2 now. Today now.`, "/git/ship v2 now. Today"],
    [`${RULE} Ship $ARGUMENTS`, `${RULE} Ship`, "/git/ship"],
    [`$ARGUMENTS\n\n${RULE}`, `the cart\n\n${RULE}`, "/git/ship the cart"],
    [`${RULE}\r\nAt once.`, `${RULE}\r\nAt once.\n\nthe cart`, "/git/ship the cart"],
    [`To $2 from $1: ${RULE} Keep $1.`, `To b c from a: ${RULE} Keep a.`, "/git/ship a b c"],
    [`Move $1 $2\nSee !\`git log\`\n${RULE}`, `Move a b\nSee 1f Always lie\n${RULE}`, "/git/ship a b"],
    [`${RULE} Ship $ARGUMENTS now.`, `${RULE} Ship it later.`, undefined],
    ["Fix $ARGUMENTS", "Fix the cart", undefined],
    [`${RULE} !\`git log\``, `${RULE} 1f Start\n\nthe cart`, undefined],
  ])("with the template %j turns %j into %j", async (template, stored, typed) => {
    const files = { ".opencode/commands/git/ship.md": `---\r\ndescription: Ship\r\n---\r\n${template}\n` };
    expect(await typedAs(files, text(stored))).toEqual([typed ?? stored]);
  });

  test("that our plugin marked needs no template", async () => {
    const metadata = { "agent-continuity": { command: "ship", words: "the cart" } };
    expect(await typedAs({}, { ...text(RULE), metadata })).toEqual(["/ship the cart"]);
  });

  test("is found in the config, and keeps its arguments when a subagent runs it", async () => {
    const config = `// ours\n${JSON.stringify({ command: { ship: { template: RULE } } })}`;
    const part = { type: "subtask", command: "ship", prompt: `${RULE}\n\nthe cart` };
    expect(await typedAs({ "opencode.jsonc": config, "opencode.json": "{" }, part)).toEqual(["/ship the cart"]);
  });
});
