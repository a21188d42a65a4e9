import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { agentsWith } from "@agent-continuity/agents/agents";
import { isCaptureOn } from "@agent-continuity/capture/ingest/consent";
import { installedPath, VERSION } from "@agent-continuity/home/installation";
import { Desk } from "@agent-continuity/tests/desk";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct("embedded");
const ALL = agentsWith("settings").map(({ name }) => name);
const THEIRS = '{\n  // mine\n  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say 好" }] }] }\n}\n';

const run = (desk: Desk, ...args: string[]) => product.json(args, desk.options);
const captures = (desk: Desk, cwd: string, agent: string) =>
  isCaptureOn(desk.options.env.AGENT_CONTINUITY_HOME!, cwd, agent);

test.each([[[]], [["--global"]]])("install %j is done once, and uninstall leaves no trace", async (scope) => {
  const desk = new Desk(product);
  for (const folder of [desk.user, desk.shop]) {
    folder.write({ ".claude/settings.json": THEIRS, ".codex/config.toml": '# mine\nmodel = "a"\n' });
    mkdirSync(folder.path(".gemini"));
  }
  const before = desk.contents();

  expect(await run(desk, "install", ...ALL, ...scope, "--dry-run")).toMatchObject({ changed: true });
  expect(desk.contents()).toEqual(before);
  expect(captures(desk, desk.shop.root, "claude")).toBe(false);

  await run(desk, "install", ...ALL, ...scope);
  const installed = desk.contents();
  expect(await run(desk, "install", ...ALL, ...scope)).toMatchObject({ changed: false });
  expect(desk.contents()).toEqual(installed);
  expect(captures(desk, desk.shop.root, "claude")).toBe(true);

  await run(desk, "uninstall", ...scope);
  expect(desk.contents()).toEqual(before);
  expect(captures(desk, desk.shop.root, "claude")).toBe(false);
});

test.each([
  ["a byte order mark", Buffer.from(`\ufeff${THEIRS}`)],
  ["CRLF", Buffer.from(THEIRS.replaceAll("\n", "\r\n"))],
  ["UTF-16", Buffer.from(`\ufeff${THEIRS}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${THEIRS}`, "utf16le").swap16()],
  ["Latin-1", Buffer.from('{"name": "café"}', "latin1")],
  ["nothing", Buffer.from("")],
  ["an empty object", Buffer.from("{\n}\n")],
  ["only a comment", Buffer.from("// later")],
])("linked settings with %s keep their bytes, their mode and their link", async (_, bytes) => {
  const desk = new Desk(product);
  const target = desk.user.write({ "dotfiles/claude.json": bytes }).path("dotfiles/claude.json");
  chmodSync(target, 0o664);
  mkdirSync(desk.shop.path(".claude"));
  symlinkSync(target, desk.shop.path(".claude/settings.json"));
  const before = desk.contents();

  await run(desk, "install", "claude");
  expect(readFileSync(target, "latin1").replaceAll("\0", "")).toContain("agent-continuity hook claude");
  await run(desk, "uninstall", "claude");
  expect(desk.contents()).toEqual(before);
});

test("a file that does not parse is named, and nothing is changed for any agent", async () => {
  const desk = new Desk(product);
  desk.shop.write({ ".gemini/settings.json": '{\n"a": \n}' });
  const before = desk.contents();

  const failure = await product.failure(["install", ...ALL], desk.options);

  expect(failure).toMatchObject({ exit: 2, message: expect.stringMatching(/\.gemini\/settings\.json.*line 3/) });
  expect(desk.contents()).toEqual(before);
});

test("without names, the agents that are on PATH or have a folder are set up, and their prompts named", async () => {
  const desk = new Desk(product);
  expect(await product.failure(["install"], desk.options)).toMatchObject({ exit: 3 });

  desk.user.write({ "programs/codex": "", ".gemini/settings.json": "{}" });
  expect((await run(desk, "install")).agents).toMatchObject([
    { agent: "codex", next_steps: expect.arrayContaining([expect.stringContaining("Hooks need review")]) },
    { agent: "gemini", next_steps: [expect.stringContaining("Trust folder")] },
  ]);
});

test("committed files hold no path of the user's, and do nothing for a colleague", async () => {
  const [alice, bob] = [new Desk(product), new Desk(product)];
  await run(alice, "install", ...ALL);
  alice.shop.commit("Set up agents");
  for (const own of [product.root, installedPath(), process.execPath])
    expect(alice.shop.git("show")).not.toContain(own);
  cpSync(alice.shop.root, bob.shop.root, { recursive: true });

  const hook = bob.settings(".claude/settings.json").hooks.Stop[0].hooks[0].command;
  expect(bob.spawn("sh", ["-c", hook], "{}")).toEqual({ status: 0, stdout: "", stderr: "" });

  const { command, args } = bob.settings(".mcp.json").mcpServers["agent-continuity"];
  const requests = [
    { jsonrpc: "2.0", id: 1, method: "initialize", params: { clientInfo: { id: 9 } } },
    { jsonrpc: "2.0", method: "notifications/initialized" },
    { method: "tools/list", params: {}, jsonrpc: "2.0", id: "two" },
  ];
  const { stdout } = bob.spawn(command, args, requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, result: { capabilities: {} } },
    { id: "two", result: { tools: [{ name: "not_installed" }] } },
  ]);

  await run(bob, "install", "gemini");
  expect(bob.shop.git("status", "--porcelain")).toBe("");
  expect(captures(bob, bob.shop.root, "claude")).toBe(false);
});

test("the skill's bin has the CLI and the wrappers, which work with no Node on PATH", async () => {
  const desk = new Desk(product);
  await run(desk, "install", "codex", "--global");
  const bin = desk.user.path(".codex/skills/agent-continuity/bin");

  expect(readdirSync(bin)).toEqual(readdirSync(installedPath("bin")));
  expect(desk.spawn(path.join(bin, "agent-continuity"), ["--version"]).stdout).toBe(`${VERSION}\n`);
});

test("a skill folder that differs is replaced only with --force, and kept only with --backup", async () => {
  const desk = new Desk(product);
  const skill = ".codex/skills/agent-continuity/SKILL.md";
  const install = async (...flags: string[]) =>
    (await run(desk, "install", "codex", "--global", ...flags)).agents[0].changes.at(-1);

  desk.user.write({ [skill]: "mine" });
  expect(await install()).toMatchObject({ action: "kept" });
  await run(desk, "uninstall", "--global");
  expect(desk.user.read(skill)).toBe("mine");

  expect(await install("--force")).toMatchObject({ action: "replaced" });
  expect(desk.user.read(skill)).toContain("name: agent-continuity");
  expect(existsSync(desk.user.path(".codex/skill-backups"))).toBe(false);

  desk.user.write({ [skill]: "mine again" });
  const { backup } = await install("--force", "--backup");
  expect(backup).toMatch(/agent-continuity-\d{4}-\d\d-\d\d/);
  expect(readFileSync(path.join(backup, "SKILL.md"), "utf8")).toBe("mine again");
});

const filesIn = (desk: Desk) => desk.shop.git("ls-files", "--others").trim().split("\n");
const SHARED = [".agents/agent-continuity-idle-mcp.sh", ".agents/skills/agent-continuity/SKILL.md"];

test("agents share what they can, and it stays until the last of them is taken out", async () => {
  const desk = new Desk(product);
  await run(desk, "install", "claude", "gemini", "copilot");
  await run(desk, "uninstall", "claude", "gemini");
  expect(filesIn(desk)).toEqual([...SHARED, ".github/hooks/agent-continuity.json", ".mcp.json"]);
  await run(desk, "uninstall", "copilot");
  expect(readdirSync(desk.shop.root)).toEqual([".git"]);
});

test("skill folders that are links to one another get one skill", async () => {
  const desk = new Desk(product);
  for (const folder of [".agents/skills", ".claude", ".codex"]) mkdirSync(desk.shop.path(folder), { recursive: true });
  for (const link of [".claude/skills", ".codex/skills"]) symlinkSync("../.agents/skills", desk.shop.path(link));
  await run(desk, "install", "claude", "codex");
  expect(await run(desk, "install", "codex")).toMatchObject({ changed: false });
  await run(desk, "uninstall", "codex");
  expect(desk.shop.read(".claude/skills/agent-continuity/SKILL.md")).toContain("name: agent-continuity");
});

describe("in a clone that version 0.1.0 was installed in", () => {
  const RELEASED = ["claude", "codex", "opencode", "gemini"];
  const clone = () => {
    const desk = new Desk(product);
    desk.spawn("tar", ["-xf", installedPath("tests/fixtures/install-v1/repository.tar.gz")]);
    expect(filesIn(desk)).toHaveLength(39);
    return desk;
  };

  test("install leaves what a first install would, and what the user added", async () => {
    const [desk, fresh] = [clone(), new Desk(product)];
    const edited = ".gemini/skills/agent-continuity/SKILL.md";
    const trusting = (text: string) => text.replace('"command": "sh"', '"trust": true, "command": "sh"');
    desk.shop.write({ [edited]: "mine", ".gemini/settings.json": trusting(desk.shop.read(".gemini/settings.json")) });
    const { agents } = await run(desk, "install", ...RELEASED);
    await run(fresh, "install", ...RELEASED);

    expect(filesIn(fresh)).toHaveLength(10);
    expect(filesIn(desk).filter((file) => file !== edited)).toEqual(filesIn(fresh));
    for (const file of filesIn(fresh)) {
      const text = fresh.shop.read(file);
      expect(desk.shop.read(file)).toBe(file === ".gemini/settings.json" ? trusting(text) : text);
    }
    expect(desk.shop.read(edited)).toBe("mine");
    expect(agents.filter(({ next_steps }) => next_steps.join().includes("--force"))).toMatchObject([
      { agent: "gemini" },
    ]);
    await run(desk, "install", "gemini", "--force");
    expect(filesIn(desk)).toEqual(filesIn(fresh));
  });

  test("uninstall leaves no file", async () => {
    const desk = clone();
    await run(desk, "uninstall");
    expect(desk.shop.git("status", "--porcelain")).toBe("");
  });
});

test("opting in covers a clone's work trees and no other repository, and a pause covers all", async () => {
  const desk = new Desk(product);
  desk.shop.commit("first", { a: "" });
  desk.shop.git("worktree", "add", desk.user.path("side"));
  desk.shop.git("init", "--quiet", "nested");
  await run(desk, "install", "claude-code");

  const places = [desk.user.path("side"), desk.shop.path("nested"), desk.user.root];
  expect(places.map((place) => captures(desk, place, "claude"))).toEqual([true, false, false]);

  expect(await run(desk, "capture", "pause")).toEqual({ paused: true, changed: true });
  expect(await run(desk, "capture", "pause")).toEqual({ paused: true, changed: false });
  expect(captures(desk, desk.shop.root, "claude")).toBe(false);
  await run(desk, "capture", "resume");
  expect(captures(desk, desk.shop.root, "claude")).toBe(true);
});

test("from a linked work tree, Codex's hooks go to the main one, where Codex looks for them", async () => {
  const desk = new Desk(product);
  desk.shop.commit("first", { a: "" });
  desk.shop.git("worktree", "add", desk.user.path("side"));
  await product.json(["install", "codex"], { ...desk.options, cwd: desk.user.path("side") });
  expect(Object.keys(desk.settings(".codex/hooks.json").hooks)).toContain("Stop");
});
