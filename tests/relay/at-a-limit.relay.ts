// What a person at the keyboard gets when a real agent meets its limit.
import { agentsWith } from "@agent-continuity/agents/agents";
import { installedPath } from "@agent-continuity/home/installation";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { messagesOf, sessionsAt } from "../support/conversations.ts";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents, UNASKED } from "./real-agents.ts";
import { Terminal } from "./terminal.ts";

const TASK = "Add discount codes.";
const FINDING = "The total is rounded twice.";

const product = useProduct();
const { alice: shop } = useClones().team();
const cwd = shop.root;
let model: ScriptedModel;
let window: Terminal;

beforeAll(async () => {
  model = await ScriptedModel.start();
  setUpAgents(product, model.url, cwd);
  for (const [agent, args] of Object.entries(UNASKED))
    await product.text(["config", "set", `agents.${agent}.args`, "--value", args]);
});
beforeEach(() => model.play({ say: FINDING, shell: "echo hello" }, "usage limit"));
afterEach(() => window.close());
afterAll(() => model.stop());

test.each(agentsWith("launcher").map(({ name }) => name))("staying with %s opens its conversation", async (agent) => {
  window = new Terminal(product, cwd, [
    installedPath("bin/agent-continuity"),
    "start",
    "--with",
    agent,
    "--wait",
    TASK,
  ]);
  await window.shows("S stays with");
  model.play({ say: "All done." });
  window.clear();
  window.press("s");
  await window.shows(FINDING);
  await window.pause();
  await window.enter("Try once more.");

  const [{ session_id }] = await sessionsAt(product, cwd);
  const said = [TASK, FINDING, "Try once more.", "All done."];
  await eventually(async () => expect(await messagesOf(product, session_id)).toEqual(said), 30_000);
  expect(model.requests[0]).toContain(FINDING);
});

test.each([
  ["claude", [TASK]],
  ["opencode", ["--prompt", TASK]],
  ["pi", [TASK]],
])("%s, which we did not start, shows the command that carries on", async (agent, args) => {
  await product.text(["install", agent, "--global"]);
  const before = (await sessionsAt(product, cwd)).length;
  window = new Terminal(product, cwd, [agent, ...args]);
  await eventually(async () => {
    const sessions = await sessionsAt(product, cwd);
    expect([sessions.length, sessions[0].stop_reason]).toEqual([before + 1, "usage_limit"]);
  }, 60_000);
  // OpenCode's hook fires at the limit itself.
  await window.pause();
  if (agent !== "opencode") await window.enter("Go on.");
  await window.shows("To carry on with", 20_000);
  expect(window.text).toContain("agent-continuity");
});
