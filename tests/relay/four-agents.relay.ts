// One task passes through the four real CLIs, each cut off by a usage limit, and returns to the first conversation.
import { randomUUID } from "node:crypto";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { caughtUp, messagesOf, sessionsAt } from "../support/conversations.ts";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { HEADLESS, runClaude, setUpAgents } from "./real-agents.ts";

const GOAL = "Add discount codes to the cart.";
const LAST_PROMPT = "The limit has reset. Carry on.";
const NEXT_STEPS = {
  claude: "refuse expired codes",
  codex: "cap the discount at the total",
  opencode: "round to whole cents",
  gemini: "describe the codes in the manual",
};
type AgentName = keyof typeof NEXT_STEPS;

const product = useProduct("embedded");
const { alice: shop } = useClones().team();
const cwd = shop.root;
const firstConversation = randomUUID();
let model: ScriptedModel;

beforeAll(async () => {
  model = await ScriptedModel.start();
  setUpAgents(product, model.url, cwd);
  // Nobody answers Codex's trust prompt, so its hooks stay off: `continue` alone must record it.
  await product.text(["install", "claude", "codex", "opencode", "gemini"], { cwd });
});
afterAll(() => model.stop());

const wordsOf = (agent: AgentName) => `This is ${agent}, and my part is done. Next step: ${NEXT_STEPS[agent]}.`;
const playUntilLimit = (agent: AgentName) =>
  model.play({ say: wordsOf(agent), shell: `echo ${agent} >> relay.txt` }, "usage limit");
const continueWith = (agent: AgentName) =>
  product.start(["continue", "--with", agent, "--", ...HEADLESS[agent]], { cwd });

const expectStoppedByLimit = (agent: AgentName) =>
  eventually(async () => expect(await sessionsAt(product, cwd)).toMatchObject([{ agent, stop_reason: "usage_limit" }]));

function expectBriefedAfter(agent: AgentName) {
  const [firstRequest] = model.requests;
  expect([GOAL, NEXT_STEPS[agent]].filter((words) => !firstRequest?.includes(words))).toEqual([]);
}

test("Claude Code is cut off", async () => {
  playUntilLimit("claude");
  expect((await runClaude(product, cwd, "--session-id", firstConversation, GOAL)).code).toBe(1);
  await expectStoppedByLimit("claude");
});

test("Codex continues", async () => {
  playUntilLimit("codex");
  expect(await continueWith("codex").finished).toMatchObject({ code: 1 });
  expectBriefedAfter("claude");
  await expectStoppedByLimit("codex");
});

test("OpenCode continues", async () => {
  playUntilLimit("opencode");
  const { child, finished } = continueWith("opencode");
  // At a limit it waits for hours in silence, until its user gives up.
  await expectStoppedByLimit("opencode").finally(() => child.kill("SIGINT"));
  await finished;
  expectBriefedAfter("codex");
  await expectStoppedByLimit("opencode");
});

test("Gemini CLI continues", async () => {
  playUntilLimit("gemini");
  expect(await continueWith("gemini").finished).toMatchObject({ code: 173 });
  expectBriefedAfter("opencode");
  await expectStoppedByLimit("gemini");
});

test("the first Claude Code conversation continues, hours later", async () => {
  await caughtUp(product);
  await product.text(["daemon", "stop"]);
  model.play({ say: "All done." });
  expect((await runClaude(product, cwd, "--resume", firstConversation, LAST_PROMPT)).code).toBe(0);
  expectBriefedAfter("gemini");
});

test("one session has every message once, on one branch", async () => {
  await caughtUp(product);
  const [{ session_id }, ...others] = await sessionsAt(product, cwd);
  const agents = Object.keys(NEXT_STEPS) as AgentName[];
  const events = await product.log(session_id);

  expect(others).toEqual([]);
  expect(await messagesOf(product, session_id)).toEqual([GOAL, ...agents.map(wordsOf), LAST_PROMPT, "All done."]);
  expect(events.filter(({ type }) => type === "run.started").map(({ agent }) => agent)).toEqual([...agents, "claude"]);
  expect(events.filter(({ type }) => type === "tool.returned")).toHaveLength(4);
  expect(shop.read("relay.txt")).toBe(`${agents.join("\n")}\n`);
  expect(await product.json(["branch-list", session_id])).toMatchObject({ branches: [{ lease: null }] });
  expect(await product.json(["verify", session_id])).toMatchObject({ valid: true });
});
