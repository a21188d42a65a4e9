// One `start` goes through all the real CLIs, each cut off by a usage limit in turn.
import { execFileSync } from "node:child_process";
import { agentsWith } from "@agent-continuity/agents/agents";
import { pathsIn } from "@agent-continuity/agents/transcript/folders";
import { installedPath } from "@agent-continuity/home/installation";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { caughtUp, messagesOf, sessionsAt } from "../support/conversations.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents, UNASKED } from "./real-agents.ts";
import { Terminal } from "./terminal.ts";

const AGENTS = agentsWith("launcher").map(({ name }) => name);
const [GOAL, RULE] = ["Add discount codes to the cart.", "Never use floats for money."];
const TASK = `${GOAL} ${RULE}`;
const FALSE_ALARM = `echo "API Error: 429. You have hit your usage limit."`;
const RUN_MS = 900_000;

const opening = (agent: string) => `This is ${agent}. I will read the log.`;
const finding = (agent: string) => `I found that coupon ${agent.toUpperCase()}10 is counted twice.`;

const clones = useClones();

/** Each agent is refused twice for a moment, reads of a limit, does its part, and only then meets a real one. */
function useRelay({ installed = false } = {}) {
  const product = useProduct();
  const { alice: shop } = clones.team();
  const cwd = shop.root;
  const models: Record<string, ScriptedModel> = {};

  beforeAll(async () => {
    for (const agent of AGENTS) {
      models[agent] = await ScriptedModel.start();
      const work = { say: finding(agent), shell: `echo ${agent} >> relay.txt` };
      const look = { say: opening(agent), shell: FALSE_ALARM };
      models[agent].play("too many requests", look, "overloaded", work, "usage limit");
    }
    setUpAgents(product, (agent) => models[agent].url, cwd);
    for (const [agent, args] of Object.entries(UNASKED))
      await product.text(["config", "set", `agents.${agent}.args`, "--value", args]);
    if (installed) await product.text(["install", ...AGENTS, "--global"]);
  });
  afterAll(() => Object.values(models).forEach((model) => model.stop()));

  async function expectRelayed(agents: string[]) {
    expect(shop.read("relay.txt")).toBe(`${agents.join("\n")}\n`);
    const unheard = agents.flatMap((agent, index) =>
      [GOAL, RULE, ...agents.slice(index - 1, index).map(finding)]
        .filter((words) => !models[agent].requests[0].includes(words))
        .map((words) => `${agent}: ${words}`),
    );
    expect(unheard).toEqual([]);

    await caughtUp(product);
    const [{ session_id }, ...others] = await sessionsAt(product, cwd);
    const { runs } = await product.json(["run-list", session_id]);
    expect(others).toEqual([]);
    expect(await messagesOf(product, session_id)).toEqual([TASK, ...agents.flatMap((a) => [opening(a), finding(a)])]);
    expect(runs.map((run) => `${run.agent} ${run.stop_reason}`)).toEqual(agents.map((one) => `${one} usage_limit`));
    expect(await product.json(["branch-list", session_id])).toMatchObject({ branches: [{ lease: null }] });
    expect(await product.json(["verify", session_id])).toMatchObject({ valid: true });
    expect(pathsIn(`${product.home}/launches`)).toEqual([]);
  }

  return { product, cwd, expectRelayed };
}

/** Codex's background server is shared between its windows, and stays. */
function agentsLeft() {
  const processes = execFileSync("ps", ["-eww", "-o", "args="], { encoding: "utf8" }).split("\n");
  return processes.filter(
    (line) => /^(?:claude|opencode|pi)\b|\/home\/agents\//.test(line) && !/app-server/.test(line),
  );
}

describe.each([false, true])("with hooks installed: %s", (installed) => {
  describe("headless", () => {
    const { product, cwd, expectRelayed } = useRelay({ installed });

    test(
      "through all the agents",
      async () => {
        const { code, stderr } = await product.run(["start", "--with", AGENTS.join(), "--headless", TASK], { cwd });
        expect({ code, stderr }).toEqual({ code: 7, stderr: expect.stringContaining("Every agent is at its") });
        expect(stderr).toMatch(/Codex until .*OpenCode until .*pi until /);
        await expectRelayed(AGENTS);
        expect(agentsLeft()).toEqual([]);
      },
      RUN_MS,
    );
  });

  describe("in a terminal", () => {
    const { product, cwd, expectRelayed } = useRelay({ installed });
    // The task is given to another agent than above.
    const agents = installed ? AGENTS.toReversed() : [...AGENTS.slice(1), AGENTS[0]];

    test(
      "through all the agents",
      async () => {
        const shell =
          'before=$(stty -g); "$0" "$@"; echo "Exited with $?."; [ "$(stty -g)" = "$before" ] && echo Sound.';
        const start = [installedPath("bin/agent-continuity"), "start", "--with", agents.join(), TASK];
        const window = new Terminal(product, cwd, ["sh", "-c", `${shell}; read line`, ...start]);
        try {
          if (installed) {
            // That is for its user to answer, and never for us.
            await window.shows("Hooks need review", RUN_MS / 2);
            window.press("Down", "Enter");
          }
          await window.shows("Exited with", RUN_MS / 2);
          await window.shows("Exited with 7.\nSound.", 1000);
          expect(window.modes).toEqual({ isOnOtherScreen: false, hearsMouse: false, showsCursor: true });
          await expectRelayed(agents);
          expect(agentsLeft()).toEqual([]);
        } finally {
          window.close();
        }
      },
      RUN_MS,
    );
  });
});
