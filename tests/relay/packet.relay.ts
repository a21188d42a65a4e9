// A large packet reaches each agent in its terminal: whole, with no question asked, and out of other users' sight.
import { execFileSync } from "node:child_process";
import { installedPath } from "@agent-continuity/home/installation";
import { pathsIn } from "@agent-continuity/agents/transcript/folders";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { messagesOf, sessionsAt } from "../support/conversations.ts";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents } from "./real-agents.ts";
import { Terminal } from "./terminal.ts";

const GOAL = "Add discount codes to the cart, and see @private.txt for none of it.";
const FINDINGS = Array.from({ length: 40 }, (_, n) => `Finding ${n}: ${"the total is rounded twice, ".repeat(12)}end.`);

const product = useProduct();
const { alice: shop } = useClones().team();
const cwd = shop.root;
let model: ScriptedModel;
let window: Terminal;

beforeAll(async () => {
  model = await ScriptedModel.start();
  setUpAgents(product, model.url, cwd);
  shop.write({ "private.txt": "Nobody asked for this file." });
});
afterEach(() => window.close());
afterAll(() => model.stop());

test.each(["claude", "codex", "opencode", "gemini"])("%s, with nothing installed", async (agent) => {
  const said = [`${GOAL} This one is for ${agent}.`, ...FINDINGS];
  const chat = said.map((text, index) => ({ role: index === 0 ? "user" : "assistant", text }));
  const file = product.write(`${agent}.json`, JSON.stringify(chat));
  const [{ session_id }] = (await product.json(["import", file], { cwd })).sessions;
  const sessions = (await sessionsAt(product, cwd)).length;
  const command = ["continue", session_id, "--with", agent, "--budget-tokens", "8000"];
  const { packet } = await product.json([...command, "--dry-run"], { cwd });

  model.play({ say: "I have it." }, { say: "I hear you." });
  window = new Terminal(product, cwd, [
    "sh",
    "-c",
    '"$0" "$@"; echo "Exited with $?."',
    installedPath("bin/agent-continuity"),
    ...command,
  ]);
  await window.shows("I have it.");
  const findings = packet.match(/Finding \d+: [a-z, ]+/g);
  expect(findings.length).toBeGreaterThan(10);
  expect(["Add discount codes", ...findings].filter((words) => !model.requests[0]!.includes(words))).toEqual([]);
  expect(model.requests[0]!.includes("Nobody asked for this file")).toBe(false);
  // Gemini CLI takes it only as an argument.
  expect(execFileSync("ps", ["-eww", "-o", "args"]).includes("discount codes")).toBe(agent === "gemini");

  await window.enter("The keyboard works.");
  await window.shows("I hear you.");
  said.push("I have it.", "The keyboard works.", "I hear you.");
  await eventually(async () => expect(await messagesOf(product, session_id)).toEqual(said), 30_000);
  expect(await sessionsAt(product, cwd)).toHaveLength(sessions);

  await window.enter(agent === "opencode" || agent === "claude" ? "/exit" : "/quit");
  await window.shows("Exited with 0.");
  expect(pathsIn(`${product.home}/launches`)).toEqual([]);
});
