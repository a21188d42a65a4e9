import { execFile } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { promisify } from "node:util";
import { captureStatus } from "@agent-continuity/capture/live/catch-up/status";
import { isRunning } from "@agent-continuity/home/process-state";
import { installedPath } from "@agent-continuity/home/installation";
import {
  catchUpProcess,
  caughtUp,
  ClaudeConversation,
  GeminiConversation,
  messagesOf,
  sessionsAt,
} from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { gatewayTo } from "@agent-continuity/tests/gateway";
import { Product, useProduct } from "@agent-continuity/tests/product";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const product = useProduct();
const clones = useClones();

async function optedIn(...agents: string[]) {
  const { root } = clones.team().alice;
  await product.text(["install", ...agents], { cwd: root });
  return root;
}

const onlySession = (cwd: string) =>
  eventually(async () => {
    const sessions = await sessionsAt(product, cwd);
    expect(sessions).toHaveLength(1);
    return sessions[0];
  });

test.each([
  ["claude", "usage_limit"],
  ["codex", "usage_limit"],
  // Neither its hooks nor its transcript give the reason.
  ["gemini", "interrupted"],
])("%s: the hooks that it really fired on a usage limit leave a partial run", async (agent, stop_reason) => {
  const cwd = await optedIn(agent);
  const recorded = readFileSync(installedPath("tests/fixtures", agent, "hooks/limit.jsonl"), "utf8");
  const payloads = recorded
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [, inAgentsFolder] = payloads[0].transcript_path.split(`.${agent}/`);
  const transcript = readFileSync(installedPath("tests/fixtures", agent, inAgentsFolder), "utf8");
  const transcript_path = product.write(`.${agent}/${inAgentsFolder}`, transcript.replaceAll("/home/dev/shop", cwd));
  for (const payload of payloads) {
    await product.text(["hook", agent], { input: JSON.stringify({ ...payload, cwd, transcript_path }) });
  }
  await caughtUp(product);

  const session = await onlySession(cwd);
  expect(session).toMatchObject({ agent, stop_reason });
  expect(await messagesOf(product, session.session_id)).toEqual(["Add discount codes.", "Starting on discount codes."]);
});

test("every message and tool event is recorded once, with the work at the turn's end", async () => {
  const cwd = await optedIn("claude");
  const claude = new ClaudeConversation(product, cwd);
  await claude.hook("SessionStart", { source: "startup" });
  await claude.hook("UserPromptSubmit");
  claude.user("Fix the cart total.").shell("npm test", "1 failed");
  await Promise.all([1, 2, 3, 4].map(() => claude.hook("PostToolUse")));
  writeFileSync(`${cwd}/cart.js`, "fixed\n");
  await claude.assistant("Fixed.").hook("Stop");
  await claude.hook("SessionEnd");
  await caughtUp(product);

  const events = await product.log((await onlySession(cwd)).session_id);
  const count = (wanted: string) => events.filter(({ type }) => type === wanted).length;
  expect(["message.user", "tool.called", "tool.returned", "message.assistant", "run.finished"].map(count)).toEqual([
    1, 1, 1, 1, 1,
  ]);
  expect(events.findLast(({ type }) => type === "workspace.captured").changed_files).toContain("cart.js");
});

test("a greeting is the title only until the user says more", async () => {
  const cwd = await optedIn("claude");
  const conversation = new ClaudeConversation(product, cwd);
  const titles = [];
  for (const prompt of ["Hi there!", "Fix the cart total.", "Now add tax."]) {
    await conversation.user(prompt).assistant("Yes.").hook("Stop");
    await caughtUp(product);
    titles.push((await onlySession(cwd)).title);
  }
  expect(titles).toEqual(["Hi there!", "Fix the cart total.", "Fix the cart total."]);
});

test("a usage limit is noticed with no hook at all, and with only a failure hook", async () => {
  const [silent, failing] = [
    new ClaudeConversation(product, await optedIn("claude")),
    new ClaudeConversation(product, await optedIn("claude")),
  ];
  for (const claude of [silent, failing]) await claude.user("Add discount codes.").hook("UserPromptSubmit");
  await caughtUp(product);
  silent.assistant("Starting.").usageLimit();
  await failing.hook("StopFailure", { error: "rate_limit" });

  for (const { cwd } of [silent, failing]) {
    await eventually(async () =>
      expect(await sessionsAt(product, cwd)).toMatchObject([{ stop_reason: "usage_limit" }]),
    );
  }
  expect(await product.text(["resume"], { cwd: silent.cwd })).toContain("Starting.");
});

test("a new conversation hears of the open tasks, and is a session of its own", async () => {
  const cwd = await optedIn("claude", "gemini");
  const { session_id } = await product.json(["create", "--title", "Fix the cart total"], { cwd });
  const claude = new ClaudeConversation(product, cwd);
  const note = await claude.hook("SessionStart", { source: "startup" });
  expect(note).toContain(`${session_id} "Fix the cart total"`);

  const gemini = new GeminiConversation(product, cwd);
  expect(await gemini.hook("SessionStart", { source: "startup" })).toBeUndefined();
  expect(await gemini.hook("BeforeAgent")).toBe(note);
  await gemini.hook("SessionEnd");

  await claude.user(`${note}\nWrite a poem.`).hook("Stop");
  await caughtUp(product);
  expect(await messagesOf(product, (await sessionsAt(product, cwd))[0].session_id)).toEqual(["Write a poem."]);
  expect(await messagesOf(product, session_id)).toEqual([]);
});

test("OpenCode's plugin adds the open tasks to the first prompt, as a part that no person wrote", async () => {
  const cwd = await optedIn("opencode");
  const { session_id } = await product.json(["create", "--title", "Fix the cart total"], { cwd });
  const playOpenCode = `
    const { AgentContinuity } = await import(process.argv[1]);
    const plugin = await AgentContinuity({ directory: process.cwd() });
    const parts = [{ id: "prt_0001", type: "text", text: "Hello." }];
    void plugin.event({ event: { type: "session.created", properties: { sessionID: "ses_1", info: {} } } });
    await plugin["chat.message"]({ sessionID: "ses_1" }, { message: { id: "msg_1" }, parts });
    console.log(JSON.stringify(parts));`;
  const args = ["--input-type=module", "-e", playOpenCode, installedPath("packages/agents/src/opencode/plugin.js")];
  const env = { ...product.env, AGENT_CONTINUITY_HOOK_WAIT_MS: "120000" };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });

  expect(JSON.parse(stdout)).toMatchObject([
    { text: "Hello." },
    { synthetic: true, text: expect.stringContaining(session_id) },
  ]);
  await product.text(["hook", "opencode"], {
    cwd,
    input: JSON.stringify({ hook: "event", args: { type: "session.idle", properties: { sessionID: "ses_1" } } }),
  });
});

test("after compaction the agent gets a packet of at most 10,000 bytes, with the next step before the history", async () => {
  const claude = new ClaudeConversation(product, await optedIn("claude"));
  for (let turn = 0; turn < 40; turn++)
    claude.user(`修复购物车 ${turn} ${"总价".repeat(300)}`).assistant(`好 ${"测试".repeat(300)}`);
  await claude.hook("Stop");
  const { session_id } = await onlySession(claude.cwd);
  await product.text(["checkpoint", session_id, "--next-action", "Round the total"]);
  await claude.assistant("The very last words.").hook("UserPromptSubmit");

  const packet = (await claude.hook("SessionStart", { source: "compact" }))!;
  await claude.hook("Stop");
  expect(Buffer.byteLength(packet)).toBeLessThanOrEqual(10_000);
  expect(packet).toMatch(/Round the total.*The very last words/s);
});

test("checkpoint, run by an agent with no session id, notes in that agent's own task", async () => {
  const cwd = await optedIn("claude");
  const claude = new ClaudeConversation(product, cwd);
  await claude.user("Fix the cart.").hook("Stop");
  const { session_id } = await onlySession(cwd);
  await new ClaudeConversation(product, cwd).user("Another task.").hook("Stop");
  await eventually(async () => expect(await sessionsAt(product, cwd)).toHaveLength(2));

  const env = { CLAUDE_CODE_SESSION_ID: claude.id };
  expect(await product.json(["checkpoint", "--rule", "Use cents"], { cwd, env })).toMatchObject({
    session_id,
    checkpoint: { rules: [{ text: "Use cents", stated_by: "agent" }] },
  });
});

test("nothing is captured without consent, and what was said during a pause never is", async () => {
  const stranger = new ClaudeConversation(product, clones.team().alice.root);
  await stranger.user("Private.").hook("Stop");
  const claude = new ClaudeConversation(product, await optedIn("claude"));
  claude.user("Before.");
  await product.text(["capture", "pause"]);
  await claude.user("During.").hook("Stop");
  await product.text(["capture", "resume"]);
  await claude.user("After.").hook("Stop");
  await caughtUp(product);

  expect(await messagesOf(product, (await onlySession(claude.cwd)).session_id)).toEqual(["Before.", "After."]);
  expect(await sessionsAt(product, stranger.cwd)).toEqual([]);
});

test("only the new bytes of a transcript are read", async () => {
  const claude = new ClaudeConversation(product, await optedIn("claude"));
  claude.user("Start.");
  for (let turn = 0; turn < 30; turn++) claude.assistant(`Step ${turn}. ${"x ".repeat(5000)}`);
  await claude.hook("Stop");
  await caughtUp(product);
  // A reader that went through the file again would find a message here that was never said.
  const descriptor = openSync(claude.file, "r+");
  const place = readFileSync(claude.file).lastIndexOf('"uuid":"', readFileSync(claude.file).indexOf("Step 15."));
  writeSync(descriptor, '"uuid":"00000000', place);
  closeSync(descriptor);
  await claude.assistant("End.").hook("Stop");
  await caughtUp(product);

  const messages = await messagesOf(product, (await onlySession(claude.cwd)).session_id);
  expect([messages.length, messages.at(-1)]).toEqual([32, "End."]);
});

test("a catch-up process that is killed loses nothing, and the last one ends by itself", async () => {
  const cwd = await optedIn("claude");
  const conversations = Array.from({ length: 6 }, () => new ClaudeConversation(product, cwd));
  await eventually(() => expect(catchUpProcess(product)).toBeNull());
  for (const [index, claude] of conversations.entries()) {
    await claude.user(`Task ${index}.`).hook("Stop");
    const pid = catchUpProcess(product);
    if (!pid || index % 2 === 1) continue;
    process.kill(pid, "SIGKILL");
    await eventually(() => expect(isRunning(pid)).toBe(false));
  }
  const last = catchUpProcess(product);
  await caughtUp(product);

  const titles: string[] = (await sessionsAt(product, cwd)).map(({ title }) => title);
  expect(titles.toSorted()).toEqual(conversations.map((_, index) => `Task ${index}.`));
  await eventually(() => expect(last !== null && isRunning(last)).toBe(false));
  expect(catchUpProcess(product)).toBeNull();
});

describe("a hook never stands in the agent's way", () => {
  const alone = new Product();
  beforeAll(() => alone.text(["install", "claude"]));
  afterAll(() => alone.close());
  const lastError = () => captureStatus(alone.home).last_error?.message;

  test.each(["hang", "reset"] as const)(
    "when the server's answer is a %s, and catches up once it is back",
    async (fault) => {
      const gateway = await gatewayTo(product);
      await product.text(["create", "--title", "The server has this project"], { cwd: alone.root });
      gateway.become(fault);
      const env = { AGENT_CONTINUITY_URL: gateway.url, AGENT_CONTINUITY_HOOK_WAIT_MS: "" };
      const claude = new ClaudeConversation(alone, alone.root).user(`Go on through a ${fault}.`);
      for (const event of ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"]) {
        expect(await claude.hook(event, {}, env)).toBeUndefined();
      }
      await eventually(() => expect(gateway.seen).not.toEqual([]));
      gateway.become("reset");
      await eventually(() => expect(lastError()).toContain(gateway.url));

      gateway.become("pass");
      await caughtUp(alone);
      expect(await product.text(["list"])).toContain(`Go on through a ${fault}.`);
      await eventually(() => expect(lastError()).toBeUndefined());
      await gateway.close();
    },
  );

  test("when its input is no payload, or the config is corrupt", async () => {
    const env = { AGENT_CONTINUITY_HOME: `${alone.root}/second` };
    await alone.text(["install", "claude"], { env });
    for (const input of ["", "{", "null", '{"cwd":7}']) {
      expect(await alone.run(["hook", "claude"], { input, env })).toMatchObject({ code: 0, stdout: "" });
    }
    alone.write("second/config.json", "{ oops");
    await new ClaudeConversation(alone, alone.root).user("Go.").hook("SessionStart", {}, env);
    await eventually(() =>
      expect(captureStatus(env.AGENT_CONTINUITY_HOME).last_error?.message).toContain("config.json"),
    );
  });

  test("when its note cannot be written", async () => {
    const env = { AGENT_CONTINUITY_HOME: `${alone.root}/third` };
    await alone.text(["install", "claude"], { env });
    alone.write("third/capture/lanes", "");
    expect(await new ClaudeConversation(alone, alone.root).hook("Stop", {}, env)).toBeUndefined();
    expect(captureStatus(env.AGENT_CONTINUITY_HOME).last_error?.message).toContain("ENOTDIR");
  });
});

test("the hook's bundle loads no HTTP, no crypto and no schema library", () => {
  expect(readFileSync(installedPath("apps/cli/dist/hook.cjs"), "utf8")).not.toMatch(
    /node:(?:http|net|crypto|child_process)|Zod/,
  );
});
