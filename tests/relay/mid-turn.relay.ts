// What a person does while an agent works, and what then becomes of its commands.
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { sessionsAt } from "../support/conversations.ts";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents } from "./real-agents.ts";
import { Terminal } from "./terminal.ts";

/** Only Claude Code takes words with the refusal. In the others they are the next prompt. */
const AGENTS = {
  claude: { command: ["claude"], asks: "Do you want to proceed?", refuse: ["Down", "Tab"] },
  codex: { command: ["codex", "-a", "on-request"], asks: "Would you like to run", refuse: ["Escape"] },
  opencode: { command: ["opencode", "--prompt"], asks: "Permission required", refuse: ["Escape"] },
  gemini: { command: ["gemini", "-i"], asks: "Allow exe", refuse: ["3"] },
};

describe.each(Object.entries(AGENTS))("%s", (agent, { command, asks, refuse }) => {
  let window: Terminal;
  let model: ScriptedModel;
  afterAll(() => window.close());
  const product = useProduct();
  const { alice: shop } = useClones().team();
  const cwd = shop.root;

  beforeAll(async () => {
    model = await ScriptedModel.start();
    setUpAgents(product, model.url, cwd);
    shop.write({ "wait.sh": "until test -e go; do echo waiting; sleep 1; done", "hang.sh": "sleep 600" });
  });
  afterAll(() => model.stop());

  /** The conversation's events, once they hold `reply`. */
  async function eventsUpTo(reply: string) {
    await window.shows(reply);
    return eventually(async () => {
      await product.text(["import", "--from", agent], { cwd });
      const events = await product.log((await sessionsAt(product, cwd))[0].session_id);
      expect(events.map(({ text }) => text)).toContain(reply);
      return events;
    }, 30_000);
  }
  const typed = (events: any[], words: string) => events.filter(({ text }) => text === words);
  const lastResult = (events: any[]) => events.findLast(({ type }) => type === "tool.returned");

  test("words typed in mid-turn are recorded once", async () => {
    model.play({ say: "Waiting now.", shell: "sh wait.sh", timeoutMs: 30_000 }, { say: "The wait is over." });
    window = new Terminal(product, cwd, [...command, "Wait for the build."]);
    await window.shows("Waiting now.");
    await window.enter("There is no docker here.");
    await window.pause();
    shop.write({ go: "" });
    await eventually(() => expect(model.requests.at(-1)).toContain("There is no docker here."), 30_000);
    await eventually(async () => {
      const events = await eventsUpTo("The wait is over.");
      expect(typed(events, "There is no docker here.")).toMatchObject([{ type: "message.user" }]);
    }, 20_000);
  });

  test("a command that outlasts its time has no outcome", async () => {
    model.play({ say: "Testing now.", shell: "sh hang.sh", timeoutMs: 1000 }, { say: "It never ended." });
    await window.enter("Run the tests.");
    expect(lastResult(await eventsUpTo("It never ended."))).toMatchObject({
      exit_code: null,
      no_outcome: expect.stringMatching(/timed_out|background/),
    });
  });

  test("a refused call is no failure, and the reason is the person's", async () => {
    model.play({ say: "Making it now.", shell: "touch lock" }, { say: "I will leave it." });
    await window.enter("Take the lock.");
    await window.shows(asks);
    for (const key of refuse) {
      await window.pause();
      window.press(key);
    }
    await window.pause();
    await window.enter("Never touch that file.");
    const events = await eventsUpTo("I will leave it.");

    expect(typed(events, "Never touch that file.")).toMatchObject([{ type: "message.user" }]);
    expect(lastResult(events)).toMatchObject({ no_outcome: expect.stringMatching(/refused|cancelled/) });
    expect(events.filter(({ type, is_error }) => type === "tool.returned" && is_error)).toEqual([]);
  });

  if (agent === "claude" || agent === "codex") {
    test("a command that the person runs is recorded with its output", async () => {
      model.play({ say: "I have seen it." }, { say: "I have seen it." });
      window.press("!");
      await window.enter("expr 4000 + 321");
      await window.shows("4321");
      await window.pause();
      await window.enter("Look at that.");
      const events = await eventsUpTo("I have seen it.");

      expect(events.filter(({ name }) => name === "user_shell")).toMatchObject([
        { intent: { command: "expr 4000 + 321" } },
      ]);
      expect(lastResult(events).output.trim()).toBe("4321");
    });
  }

  if (agent === "opencode") {
    test.each([
      ["by its template", "Never skip the tests, and never push by force. Ship $ARGUMENTS now.", false],
      ["by the plugin", "Ship !`echo all`", true],
    ])("a custom command is known %s", async (how, template, installed) => {
      window.close();
      shop.write({ ".opencode/commands/ship.md": template });
      if (installed) await product.text(["install", agent], { cwd });
      model.play({ say: `Shipped ${how}.` });
      window = new Terminal(product, cwd, ["opencode", "run", "--command", "ship", "the", "cart"]);

      expect(typed(await eventsUpTo(`Shipped ${how}.`), "/ship the cart")).toHaveLength(1);
    });
  }
});
