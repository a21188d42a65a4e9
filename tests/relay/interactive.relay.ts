// The agents as people use them: in terminals, with every window left open.
import { installedPath } from "@agent-continuity/home/installation";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { caughtUp, messagesOf, sessionsAt } from "../support/conversations.ts";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents } from "./real-agents.ts";
import { Terminal } from "./terminal.ts";

const GOAL = "Add discount codes to the cart.";

const windows = new Map<string, Terminal>();
afterAll(() => windows.forEach((window) => window.close()));
const product = useProduct();
const cwd = useClones().team().alice.root;
const said = [GOAL];
let model: ScriptedModel;

beforeAll(async () => {
  model = await ScriptedModel.start();
  setUpAgents(product, model.url, cwd);
  await product.text(["install", "claude", "codex", "opencode", "gemini", "--global"]);
});
afterAll(() => model.stop());

function open(agent: string, ...command: string[]) {
  const window = new Terminal(product, cwd, command);
  windows.set(agent, window);
  return window;
}

/** Waits until the session has the reply that ends a turn, and just what was said before it. */
async function expectRecorded(window: Terminal, reply: string) {
  said.push(reply);
  await window.shows(reply);
  await eventually(async () => {
    const sessions = await sessionsAt(product, cwd);
    expect(await Promise.all(sessions.map(({ session_id }) => messagesOf(product, session_id)))).toEqual([said]);
  });
  await caughtUp(product);
}

test("Claude Code is cut off", async () => {
  model.play({ say: "Claude Code has begun.", shell: "true" }, "usage limit");
  await expectRecorded(open("claude", "claude", GOAL), "Claude Code has begun.");
  await eventually(async () => expect(await sessionsAt(product, cwd)).toMatchObject([{ stop_reason: "usage_limit" }]));
});

test.each(["codex", "opencode", "gemini"])("`continue --with %s` opens its window with the packet", async (agent) => {
  model.play({ say: `The part of ${agent} is done.` });
  const window = open(agent, installedPath("bin/agent-continuity"), "continue", "--with", agent);
  if (agent === "codex") {
    await window.shows("Hooks need review");
    window.press("Down", "Enter");
  }
  const previous = said.at(-1)!;
  await expectRecorded(window, `The part of ${agent} is done.`);
  expect([GOAL, previous].filter((words) => !model.requests[0]!.includes(words))).toEqual([]);
});

test.each(["claude", "codex", "opencode", "gemini"])(
  "typing into the old %s window takes the task back",
  async (agent) => {
    model.play({ say: `It is ${agent} again.` });
    const window = windows.get(agent)!;
    const missed = said.at(-1)!;
    await window.enter(`Back to you, ${agent}.`);
    said.push(`Back to you, ${agent}.`);
    await expectRecorded(window, `It is ${agent} again.`);

    expect(model.requests[0]!.includes(missed)).toBe(true);
    expect(await sessionsAt(product, cwd)).toMatchObject([{ agent, lease: { agent } }]);
  },
);
