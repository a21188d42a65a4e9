import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ClaudeRows } from "@agent-continuity/agents/transcript/testing/claude-rows";
import { fixture, jsonLines, sampleFile, textsOf } from "@agent-continuity/agents/transcript/testing/files";
import { allConversations, updateConversation } from "@agent-continuity/capture/ingest/conversations";
import { useProduct } from "@agent-continuity/tests/product";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";

const product = useProduct();

const save = (chat: ClaudeRows) => product.write(`${chat.id}.jsonl`, chat.text);
const importFile = async (file: string, ...flags: string[]) =>
  (await product.json(["import", file, ...flags])).sessions[0];
const logOf = ({ session_id, branch_id }: any) => product.log(session_id, ["--branch", branch_id]);
const said = async (imported: any) => (await logOf(imported)).flatMap(({ text }) => text ?? []);
const branchesOf = async ({ session_id }: any) => (await product.json(["branch-list", session_id])).branches;
const loseBookmarks = () => {
  for (const record of allConversations(product.home))
    updateConversation(product.home, record, { progress: undefined });
};
const chatLog = (...texts: string[]) => jsonLines(texts.map((text) => ({ role: "user", text })));

async function writeAsCodex({ session_id }: any, text: string) {
  const { run_id } = await product.json(["begin-run", session_id, "--agent", "codex"]);
  await product.json(["append-assistant", run_id, "--text", text]);
}

test("a grown file adds only its tail, with true times, whether or not its bookmark survives", async () => {
  const chat = new ClaudeRows().user("one \0 \ud83d \u2028").reply("1");
  const first = await importFile(save(chat));
  const bytes = Buffer.from(chat.user("数").text);
  const cut = await importFile(product.write(`${chat.id}.jsonl`, bytes.subarray(0, bytes.lastIndexOf("数") + 1)));
  const grown = await importFile(save(chat));
  loseBookmarks();
  const again = await importFile(save(chat.reply("2")));

  expect([first, cut, grown, again].map(({ added, damaged }) => [added, damaged])).toEqual([
    [2, 0],
    [0, 0],
    [1, 0],
    [1, 0],
  ]);
  expect(again).toMatchObject({ branch_id: first.branch_id, run_id: first.run_id });
  expect(await said(again)).toEqual(["one \0 \ud83d \u2028", "1", "数", "2"]);
  expect((await logOf(again)).at(-1).at).toBe("2026-01-01T00:00:03.000Z");
});

test("the bytes before a bookmark are not read again", async () => {
  const padding = "x ".repeat(20_000);
  const chat = new ClaudeRows().user(padding).reply("middle").user(padding);
  const file = save(chat);
  await importFile(file);
  writeFileSync(file, chat.reply("new").text.replace('"middle"', "!middle!"));
  expect(await importFile(file)).toMatchObject({ added: 1, damaged: 0 });
});

test("a bookmark that is ahead of its store loses nothing, and a deleted session needs --revive", async () => {
  const file = save(new ClaudeRows().user("one").reply("1"));
  const { session_id } = await importFile(file);
  await product.json(["delete", session_id, "--apply"]);

  expect(await product.failure(["import", file])).toMatchObject({
    code: "gone",
    hint: expect.stringContaining("--revive"),
  });
  expect(await said(await importFile(file, "--revive"))).toEqual(["one", "1"]);
});

test("several imports at once store everything once, on one branch", async () => {
  const chat = new ClaudeRows();
  for (let turn = 0; turn < 400; turn += 1) chat.user(`ask ${turn}`).reply(`answer ${turn}`);
  const file = save(chat);
  const results = await Promise.all([1, 2, 3].map(() => importFile(file)));

  expect(results.reduce((sum, { added }) => sum + added, 0)).toBe(800);
  expect(await branchesOf(results[0])).toHaveLength(1);
  expect(await said(results[0])).toEqual(chat.rows.map(({ message }) => message.content[0].text ?? message.content));
});

test("a rewind makes a branch, and the current branch and the lease follow it", async () => {
  const chat = new ClaudeRows().user("one").reply("1").user("two").reply("2");
  const before = await importFile(save(chat));
  await product.json(["lease-acquire", before.session_id, "main", "--agent", "claude"]);
  const after = await importFile(save(chat.rewindTo("two").user("instead")));
  loseBookmarks();

  expect(await importFile(save(chat))).toMatchObject({ added: 0, branch_id: after.branch_id });
  expect(await said(before)).toEqual(["one", "1", "two", "2"]);
  expect(textsOf(await product.log(after.session_id), "user")).toEqual(["one", "instead"]);
  expect((await branchesOf(after)).map(({ lease }: any) => lease?.agent)).toEqual([undefined, "claude"]);
});

test.each(["parent", "fork"])("a fork is a branch of its parent's session when the %s comes first", async (first) => {
  const parent = new ClaudeRows().user("one").reply("1");
  const fork = parent.fork().user("forked");
  if (first === "fork") await importFile(save(fork));
  expect(await said(await importFile(save(parent)))).toEqual(["one", "1"]);
  const [ofFork, ofParent] = (await product.json(["import", save(fork), save(parent.user("two"))])).sessions;

  expect(ofFork.session_id).toBe(ofParent.session_id);
  expect([await said(ofParent), await said(ofFork)]).toEqual([
    ["one", "1", "two"],
    ["one", "1", "forked"],
  ]);
  expect(await branchesOf(ofFork)).toHaveLength(2);
});

test.each([
  ["111111111113.jsonl", "agent-a48"],
  ["09-51-48", "09-51-49"],
  ["09-48-aaaaaaa3", "106527e4"],
  ["subagent-parent", "subagent-child"],
])("the subagent of %s works on a branch of its own", async (parentName, childName) => {
  const child = await importFile(sampleFile(childName));
  const parent = await importFile(sampleFile(parentName));
  const current = await product.log(parent.session_id);

  expect(child.session_id).toBe(parent.session_id);
  expect(await said(child)).toEqual(["Delegate a review.", "Starting a reviewer.", "cart.js has 4 lines."]);
  expect(textsOf(current, "assistant").slice(0, 2)).toEqual(["Starting a reviewer.", "The reviewer is done."]);
});

test("a subagent that was imported before its parent was at hand is not stored again once it is", async () => {
  const parent = new ClaudeRows().user("go");
  const side = { isSidechain: true, agentId: "a1", sessionId: parent.id };
  const file = product.write("apart/agent-a1.jsonl", new ClaudeRows().user("look", side).reply("found", side).text);
  const { session_id } = await importFile(file);
  await importFile(save(parent));
  expect(await importFile(file)).toMatchObject({ session_id, added: 0 });
});

test("an inline subagent keeps one branch across imports", async () => {
  const side = { isSidechain: true };
  const chat = new ClaudeRows().user("go").tool("Task", { description: "look" }, "started");
  chat.leaf = null;
  await importFile(save(chat.user("look around", side).reply("first", side)));
  const main = await importFile(save(chat.reply("second", side)));
  const [, branch, ...others] = await branchesOf(main);

  expect([await said(main), await said({ ...main, ...branch }), others]).toEqual([
    ["go"],
    ["go", "first", "second"],
    [],
  ]);
});

test("after a usage limit and another agent's work, the conversation goes on at the head in a new run", async () => {
  const chat = new ClaudeRows().user("one").limit();
  const stopped = await importFile(save(chat));
  await writeAsCodex(stopped, "meanwhile");
  const back = await importFile(save(chat.user("two").reply("2")));
  loseBookmarks();

  expect(stopped.ending).toEqual({ status: "partial", stop_reason: "usage_limit" });
  expect(back.run_id).not.toBe(stopped.run_id);
  expect(await importFile(save(chat.user("three")))).toMatchObject({
    branch_id: stopped.branch_id,
    run_id: back.run_id,
  });
  expect(await said(back)).toEqual(["one", "meanwhile", "two", "2", "three"]);
});

test("another's lease puts new turns on one side branch, until it is released", async () => {
  const chat = new ClaudeRows().user("one");
  const main = await importFile(save(chat));
  const lease = [main.session_id, "main", "--agent", "codex"];
  await product.json(["lease-acquire", ...lease]);
  await importFile(save(chat.user("two")));
  const side = await importFile(save(chat.user("three")));
  await product.json(["lease-release", ...lease]);
  await importFile(save(chat.user("four")));

  expect([await said(side), await said(main)]).toEqual([
    ["one", "two", "three"],
    ["one", "four"],
  ]);
  expect(await branchesOf(main)).toHaveLength(2);
});

test("a conversation that opens with a packet carries on that session, and the packet is not stored", async () => {
  const origin = await importFile(save(new ClaudeRows().user("the goal")));
  const packet = await product.text(["resume", origin.session_id, "--format", "text"]);
  const next = new ClaudeRows().user(packet);
  const begun = await importFile(save(next));
  loseBookmarks();

  expect(await importFile(save(next.reply("carrying on")))).toMatchObject({
    branch_id: origin.branch_id,
    run_id: begun.run_id,
  });
  expect(await said(origin)).toEqual(["the goal", "carrying on"]);
});

test("--session-id is remembered for later imports", async () => {
  const session = await product.json(["create", "--title", "Chosen"]);
  const chat = new ClaudeRows().user("one");
  await importFile(save(chat));
  await importFile(save(chat), "--session-id", session.session_id);
  loseBookmarks();
  await importFile(save(chat.user("two")));
  expect(await said(session)).toEqual(["one", "two"]);
});

test("a chat log that grew adds its tail, one that was edited forks, and another chat is another session", async () => {
  const file = product.write("chat.jsonl", chatLog("a", "a"));
  await importFile(file);
  appendFileSync(file, chatLog("b"));
  const grown = await importFile(file);
  const edited = await importFile(product.write("chat.jsonl", chatLog("a", "x", "b")));
  const replaced = await importFile(product.write("chat.jsonl", chatLog("z")));

  expect([grown.added, edited.session_id]).toEqual([1, grown.session_id]);
  expect([await said(grown), await said(edited)]).toEqual([
    ["a", "a", "b"],
    ["a", "x", "b"],
  ]);
  expect(replaced.session_id).not.toBe(grown.session_id);
});

test("a damaged line is reported, and once mended it is added without a fork", async () => {
  const chat = new ClaudeRows().user("one").user("two").user("three").add("hologram", {});
  const damaged = await importFile(product.write(`${chat.id}.jsonl`, chat.text.replace('"two"', '"two')));
  const mended = await importFile(save(chat));

  expect(damaged).toMatchObject({
    added: 2,
    damaged: 1,
    unknown: 1,
    notes: [expect.stringContaining("line 2"), expect.stringContaining("hologram")],
  });
  expect(mended).toMatchObject({ added: 1, branch_id: damaged.branch_id });
});

const numbered = (word: string, count: number) => Array.from({ length: count }, (_, n) => `${word} ${n}`);

test("mended lines across the end of a batch are stored once, without a fork", async () => {
  const chat = new ClaudeRows();
  const texts = numbered("request", 1700);
  for (const text of texts) chat.user(text);
  const damaged = chat.text.split("\n").map((line, n) => (n >= 450 && n < 850 ? line.slice(0, 40) : line));
  await importFile(product.write(`${chat.id}.jsonl`, damaged.join("\n")));
  const mended = await importFile(save(chat));

  const stored = await said(mended);
  expect(stored).toHaveLength(texts.length);
  expect(new Set(stored)).toEqual(new Set(texts));
  expect(await branchesOf(mended)).toHaveLength(1);
});

test("a chat log that goes another way for several batches has all of that way, in order, on one fork", async () => {
  const start = numbered("shared", 10);
  await importFile(product.write("chat.jsonl", chatLog(...start, ...numbered("first", 10))));
  const second = [...start, ...numbered("second", 1600)];
  const edited = await importFile(product.write("chat.jsonl", chatLog(...second)));

  expect(await said(edited)).toEqual(second);
  expect(await branchesOf(edited)).toHaveLength(2);
});

test("a secret reaches neither the title, the log nor the bookmark", async () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const rows = [
    { type: "session_meta", payload: { id: randomUUID() } },
    { type: "event_msg", payload: { type: "user_message", message: `${"word ".repeat(13)}${secret}` } },
    {
      type: "response_item",
      payload: { type: "function_call", name: "shell", call_id: "a", arguments: { command: `login ${secret}` } },
    },
  ];
  const imported = await importFile(product.write("secret.jsonl", jsonLines(rows)));
  const kept = JSON.stringify([await logOf(imported), folderContents(path.join(product.home, "capture"))]);
  expect(kept).toContain("login");
  expect(kept).not.toContain(secret.slice(0, 10));
});

test.each([
  ["an empty file", "", /holds no messages/],
  ["a start with no prompt", jsonLines([{ type: "session_meta", payload: { id: "a" } }]), /holds no messages/],
  ["prose", "Dear diary\n", /not a transcript/],
])("%s is an error that says so", async (_what, content, message) => {
  const failure = await product.failure(["import", product.write("bad.jsonl", content)]);
  expect(failure).toMatchObject({ exit: 2, message: expect.stringMatching(message) });
});

test("a compressed file that is cut short is refused before any of it is stored", async () => {
  const before = await product.json(["list", "--all"]);
  const file = product.write("cut.jsonl.zst", readFileSync(fixture("codex/rollout.jsonl.zst")).subarray(0, -2));
  expect(await product.failure(["import", file])).toMatchObject({ exit: 2, code: "invalid_input" });
  expect((await product.json(["list", "--all"])).sessions).toHaveLength(before.sessions.length);
});

describe("--from", () => {
  const shop = path.join(product.root, "shop");
  const found = async (...args: string[]) =>
    (await product.json(["import", "--from", ...args], { cwd: shop })).sessions;
  beforeAll(() => {
    mkdirSync(shop);
    execFileSync("git", ["init", "--quiet"], { cwd: shop });
    execFileSync("git", ["remote", "add", "origin", "https://example.com/team/shop.git"], { cwd: shop });
    const author = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
    execFileSync("git", [...author, "commit", "--quiet", "--allow-empty", "-m", "Start"], { cwd: shop });
    execFileSync("git", ["worktree", "add", "--quiet", "../trial"], { cwd: shop });
  });

  test("finds this repository's transcripts, and with --all gives the others their own project", async () => {
    for (const cwd of [shop, `${shop}/src`, `${shop}-two`, path.join(product.root, "trial")]) {
      const chat = new ClaudeRows().user(`in ${cwd}`, { cwd });
      product.write(`.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${chat.id}.jsonl`, chat.text);
    }
    expect((await product.json(["import", "--from", "claude-code", "--all"])).sessions).toHaveLength(4);
    expect(await found("claude")).toHaveLength(3);
    expect(
      (await product.json(["list"], { cwd: shop })).sessions.filter(({ project }: any) =>
        project.includes("team/shop"),
      ),
    ).toHaveLength(3);
  });

  test("knows where Codex, Gemini CLI and OpenCode keep theirs, and counts no subagent", async () => {
    cpSync(fixture("codex/sessions"), path.join(product.root, ".codex/sessions"), { recursive: true });
    cpSync(fixture("gemini/tmp"), path.join(product.root, ".gemini/tmp"), { recursive: true });
    product.write(".gemini/tmp/shop/.project_root", shop);
    for (const name of ["opencode.db", "opencode.db-wal"])
      product.write(`.local/share/opencode/${name}`, readFileSync(fixture(`opencode/${name}`)));

    const results = [
      await found("codex"),
      await found("codex", "--all"),
      await found("gemini"),
      await found("opencode", "--all"),
    ];
    expect(results.map(({ length }) => length)).toEqual([0, 8, 6, 6]);
    expect(await importFile(sampleFile("export/main"))).toMatchObject({ added: 0 });
    expect((await found("opencode", "--all")).map(({ added }: any) => added)).toEqual([0, 0, 0, 0, 0, 0]);
  });
});
