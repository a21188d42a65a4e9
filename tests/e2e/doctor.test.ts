import { rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { reportProblem } from "@agent-continuity/capture/live/hook/problems";
import { Desk } from "@agent-continuity/tests/desk";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct();

/** All desks share the product's home folder, and so its daemon. */
function newDesk() {
  const desk = new Desk(product);
  desk.options.env.AGENT_CONTINUITY_HOME = product.home;
  return desk;
}

async function doctor(desk: Desk) {
  const report = await product.json(["doctor"], desk.options);
  return { ...report, of: (name: string) => report.agents.find(({ agent }: any) => agent === name) };
}

function problem(message: RegExp, fix: RegExp = /./) {
  return expect.arrayContaining([{ message: expect.stringMatching(message), fix: expect.stringMatching(fix) }]);
}

test("it leads from an agent that is merely installed to one that is captured", async () => {
  const desk = newDesk();
  desk.user.write({ "programs/gemini": "" });
  expect((await doctor(desk)).problems).toEqual(problem(/Gemini CLI is not captured/, /install gemini/));

  await product.json(["install", "gemini"], desk.options);
  const untrusted = await doctor(desk);
  expect(untrusted.of("gemini")).toMatchObject({ installed: true, hooks: true, trusted: false, capturing: false });
  expect(untrusted.problems).toEqual(problem(/does not trust/, /Trust folder/));

  desk.user.write({ ".gemini/trustedFolders.json": JSON.stringify({ [desk.shop.root]: "TRUST_FOLDER" }) });
  const ready = await doctor(desk);
  expect(ready).toMatchObject({ healthy: true, problems: [], server: { reachable: true } });
  expect(ready.of("gemini").capturing).toBe(true);

  await product.json(["capture", "pause"], desk.options);
  expect((await doctor(desk)).problems).toEqual(problem(/paused/, /capture resume/));
  await product.json(["capture", "resume"], desk.options);

  rmSync(desk.user.path(".agents/bin"), { recursive: true });
  const broken = await doctor(desk);
  expect(broken.problems).toEqual(problem(/launcher/, /install/));
  expect(broken.of("gemini").capturing).toBe(false);
});

test("Codex is trusted once it has reviewed each of our hooks, and Claude Code not while its hooks are off", async () => {
  const desk = newDesk();
  await product.json(["install", "codex", "claude"], desk.options);
  const reviewed = (events: string[]) => {
    const states = events.map(
      (event) => `[hooks.state."${desk.shop.path(".codex/hooks.json")}:${event}:0:0"]\ntrusted_hash = "x"`,
    );
    return [`[projects."${desk.shop.root}"]\ntrust_level = "trusted"`, ...states].join("\n");
  };
  const others = ["session_start", "user_prompt_submit", "post_tool_use", "interrupt", "subagent_stop", "session_end"];
  desk.user.write({
    ".codex/config.toml": reviewed(others),
    ".claude.json": JSON.stringify({ projects: { [desk.shop.root]: { hasTrustDialogAccepted: true } } }),
  });
  const first = await doctor(desk);
  expect([first.of("codex").trusted, first.of("claude").trusted]).toEqual([false, true]);

  desk.user.write({
    ".codex/config.toml": reviewed([...others, "stop"]),
    ".claude/settings.json": '{"disableAllHooks":true}',
  });
  const second = await doctor(desk);
  expect([second.of("codex").trusted, second.of("claude").trusted]).toEqual([true, false]);
});

test("a server that resets is reported, with what waits for it in the spool", async () => {
  const server = createServer((socket) => socket.resetAndDestroy());
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const desk = new Desk(product);
  Object.assign(desk.options.env, { AGENT_CONTINUITY_URL: url, AGENT_CONTINUITY_TOKEN: "token" });
  try {
    await product.json(["create", "--title", "Offline"], desk.options);
    const report = await doctor(desk);
    expect(report).toMatchObject({ healthy: false, server: { address: url, reachable: false }, spool: { pending: 1 } });
    expect(report.problems).toEqual(problem(/spool/, /recover/));
  } finally {
    server.close();
  }
});

test("a damaged config, damaged settings and a failure that a hook swallowed are all told at once", async () => {
  const desk = new Desk(product);
  const home = desk.options.env.AGENT_CONTINUITY_HOME!;
  product.write(path.relative(product.root, path.join(home, "config.json")), "{oops");
  desk.user.write({ ".claude/settings.json": "{oops" });
  reportProblem(home, "hook", new Error("no space left on device"));

  const { problems } = await doctor(desk);

  for (const told of [/config\.json/, /settings\.json/, /no space left/]) expect(problems).toEqual(problem(told));
});

test("records that an import did not understand are told by kind", async () => {
  const desk = newDesk();
  const row = {
    sessionId: "11111111-1111-4111-8111-111111111111",
    cwd: desk.shop.root,
    timestamp: "2026-01-01T00:00:00Z",
  };
  const prompt = {
    ...row,
    type: "user",
    uuid: "a",
    parentUuid: null,
    message: { role: "user", content: "Fix the cart" },
  };
  const lines = [JSON.stringify(prompt), JSON.stringify({ ...row, type: "hologram" }), "{torn"];
  const file = product.write("newer.jsonl", `${lines.join("\n")}\n`);
  await product.json(["import", file], desk.options);

  const report = await doctor(desk);

  expect(report.not_understood).toEqual([
    { file, agent: "claude", unknown: { hologram: 1 }, damaged: 1, collisions: 0 },
  ]);
  expect(report.problems).toEqual(problem(/hologram/, /upgrade/));
});
