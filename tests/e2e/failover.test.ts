// A usage limit moves a task from one stand-in agent to the next. The tests write the agents' transcripts.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { isRunning } from "@agent-continuity/home/process-state";
import {
  caughtUp,
  ClaudeConversation,
  CodexConversation,
  GeminiConversation,
  messagesOf,
  sessionsAt,
} from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { gatewayTo } from "@agent-continuity/tests/gateway";
import { Product, useProduct } from "@agent-continuity/tests/product";
import { StandIn } from "@agent-continuity/tests/stand-in";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const TASK = "Add discount codes to @cart.ts. Never use floats for money.";
const FINDING = "The parser is done. Next step: refuse expired codes.";
const IN_AN_HOUR_MS = Math.round(Date.now() / 1000 + 3600) * 1000;

const shared = useProduct();
const clones = useClones();

// A limit that one test meets would make the next pass that agent over.
afterEach(() => rmSync(path.join(shared.home, "capture/conversations"), { recursive: true, force: true }));

/** A new clone, on a machine whose only agents are three stand-ins. */
function desk(product = shared) {
  const cwd = clones.team().alice.root;
  const [claude, codex, gemini] = ["claude", "codex", "gemini"].map((agent) => new StandIn(product, agent));
  const programs = mkdtempSync(path.join(product.root, "programs-"));
  symlinkSync(process.execPath, path.join(programs, "node"));
  const env = { PATH: [claude.folder, codex.folder, gemini.folder, programs, "/usr/bin", "/bin"].join(":") };
  return {
    cwd,
    env,
    claude,
    codex,
    gemini,
    run: (...args: string[]) => {
      const started = product.start(args, { cwd, env });
      started.child.stdin.end();
      return started;
    },
    /** `script` gives a shell's command line a terminal of its own. */
    inTerminal: (line: string) => {
      const PATH = `${installedPath("bin")}:${env.PATH}`;
      const child = spawn("script", ["-qec", line, "/dev/null"], { cwd, env: { ...product.env, PATH } });
      let screen = "";
      child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
      return {
        shows: (text: string | RegExp) => eventually(() => expect(screen).toMatch(text), 60_000),
        type: (keys: string) => child.stdin.write(keys),
        exited: once(child, "exit").then(([code]) => ({ code, screen })),
      };
    },
    claudeWorks: async () => {
      const start = await claude.started();
      return { ...start, talk: new ClaudeConversation(product, cwd).user(start.prompt).assistant(FINDING) };
    },
    session: async () => {
      const [session, ...others] = await sessionsAt(product, cwd);
      expect(others).toEqual([]);
      const { branches } = await product.json(["branch-list", session.session_id]);
      const { runs } = await product.json(["run-list", session.session_id]);
      expect(branches).toMatchObject([{ lease: null }]);
      const ends = runs.map(({ agent, status, stop_reason }) => `${agent}: ${stop_reason ?? status}`);
      return { ...session, ends, messages: await messagesOf(product, session.session_id) };
    },
  };
}

test("one start goes through an agent that hangs at its limit and one that exits, to one that fails", async () => {
  const { cwd, claude, codex, gemini, run, claudeWorks, session } = desk();
  await shared.json(["config", "set", "agents.codex.args", "--value", "--sandbox workspace-write"]);
  claude.ignoreSigterm();
  const { finished } = run("start", "--with", "claude,pi,gemini,codex", "--headless", TASK);

  const first = await claudeWorks();
  first.talk.shell("cat log", "API Error: 429. You've hit your usage limit.").assistant("The log speaks of a limit.");
  const [{ session_id }] = await sessionsAt(shared, cwd);
  await eventually(async () => expect(await messagesOf(shared, session_id)).toHaveLength(3));
  first.talk.assistant(FINDING).usageLimit(IN_AN_HOUR_MS);
  const second = await gemini.started();
  expect(isRunning(first.pid)).toBe(false);
  new GeminiConversation(shared, cwd).user(second.input).assistant("Expiry is done. Next step: cap the discount.");
  gemini.exit(173);
  const third = await codex.started();
  new CodexConversation(shared, cwd).user(third.input).assistant("Capping.");
  codex.exit(3);
  const { code, stderr } = await finished;

  expect(code).toBe(3);
  expect(stderr).toMatch(
    /pi is not installed[^]*Claude Code was stopped .* resets at .*\d\d:\d\d\.\nGemini CLI is next/,
  );
  expect([first.args, third.args]).toEqual([["-p"], ["exec", "--sandbox", "workspace-write"]]);
  expect(first.input.endsWith(`\n${TASK}`)).toBe(true);
  expect(second.input).toMatch(/Never use floats[^]*refuse expired codes/);
  expect(third.input).toMatch(/Never use floats[^]*cap the discount/);
  expect(await session()).toMatchObject({
    title: TASK,
    ends: ["claude: usage_limit", "gemini: usage_limit", "codex: error"],
    messages: [TASK, FINDING, "The log speaks of a limit.", FINDING, expect.stringMatching(/^Expiry/), "Capping."],
  });
});

test("when all are limited it says until when, and with --wait it starts the first to reset", async () => {
  const { cwd, claude, codex, run, claudeWorks, session } = desk();
  const stopped = new ClaudeConversation(shared, cwd).user(TASK).usageLimit(IN_AN_HOUR_MS);
  const { finished } = run("continue", "--with", "claude,codex", "--headless");
  new CodexConversation(shared, cwd).user((await codex.started()).input).usageLimit();
  const { code, stderr } = await finished;

  expect([code, claude.hasStarted]).toEqual([7, false]);
  expect(stderr).toMatch(
    /Every agent is at its usage limit: Claude Code until .*; Codex\..*--with claude,codex --headless --wait"/,
  );

  expect((await run("start", "--with", "claude,pi", "Another task.").finished).code).toBe(7);
  expect((await run("start", "--with", "claude,pi").finished).code).toBe(7);

  const resetsAtMs = Date.now() + 2000;
  stopped.user("Again.").usageLimit(resetsAtMs);
  const waiting = run("continue", "--with", "claude", "--headless", "--wait");
  await claudeWorks();
  expect(Date.now()).toBeGreaterThan(resetsAtMs);
  claude.exit(0);
  expect((await waiting.finished).code).toBe(0);
  expect((await session()).messages).toEqual([TASK, "Again.", FINDING]);
});

test("an agent that has just met a limit with no known reset goes last, and the user is told why", async () => {
  const { cwd, claude, codex, run } = desk();
  new ClaudeConversation(shared, cwd).user(TASK).usageLimit();
  codex.exit(0);
  const { stderr } = await run("continue", "--with", "claude,codex", "--headless").finished;

  expect(stderr).toContain("Claude Code met its usage limit a short while ago, so Codex goes first.");
  expect(claude.hasStarted).toBe(false);
});

test("Ctrl-C ends the run, while an agent works and during a wait", async () => {
  const { codex, run, claudeWorks, session } = desk();
  const working = run("start", "--with", "claude,codex", "--headless", TASK);
  await claudeWorks();
  working.child.kill("SIGINT");
  expect([(await working.finished).code, codex.hasStarted]).toEqual([130, false]);

  const waiting = run("continue", "--with", "claude", "--headless", "--wait", "--", "--name", "my task");
  (await claudeWorks()).talk.usageLimit(IN_AN_HOUR_MS);
  await eventually(() => expect(waiting.output.stderr).toContain("Waiting until"));
  waiting.child.kill("SIGINT");
  expect(await waiting.finished).toMatchObject({
    code: 130,
    stderr: expect.stringMatching(/To carry on: .* --with claude --headless --wait -- --name 'my task'\n/),
  });
  expect((await session()).ends).toEqual(["claude: interrupted", "claude: usage_limit"]);
});

test("after kill -9 in the middle of a switch no agent is left, and the same agents carry on", async () => {
  const { cwd, claude, codex, run, claudeWorks, session } = desk();
  claude.ignoreSigterm();
  const killed = run("start", "--with", "claude,codex", "--headless", TASK);
  const { talk, pid } = await claudeWorks();
  talk.usageLimit(IN_AN_HOUR_MS);
  await eventually(() => expect(killed.output.stdout).toContain("will not stop"));
  killed.child.kill("SIGKILL");

  const { finished } = run("continue", "--with", "claude,codex", "--headless");
  const { input } = await codex.started();
  new CodexConversation(shared, cwd).user(input).assistant("Done.");
  codex.exit(0);
  expect((await finished).code).toBe(0);
  expect(input).toContain("refuse expired codes");
  await eventually(() => expect(isRunning(pid)).toBe(false));
  expect(await session()).toMatchObject({
    ends: ["claude: usage_limit", "codex: completed"],
    messages: [TASK, FINDING, "Done."],
  });
});

test("a task whose first agent leaves no transcript is kept, and what cannot run makes no session", async () => {
  const { cwd, env, claude, run, session } = desk();
  for (const args of [["claude,codex", TASK, "--", "-p"], ["claude,nobody", TASK], ["pi,qwen", TASK], ["claude"]]) {
    expect((await shared.failure(["start", "--with", ...args], { cwd, env })).code).toMatch(/invalid_input|not_found/);
  }
  await shared.text(["capture", "pause"]);
  const paused = await shared.failure(["start", "--with", "claude", TASK], { cwd, env });
  await shared.text(["capture", "resume"]);
  expect(paused.message).toContain("paused");
  claude.exit(1);
  expect((await run("start", "--with", "claude,codex", `- ${TASK}`).finished).code).toBe(1);
  expect(await session()).toMatchObject({
    ends: ["claude: error"],
    messages: [`- ${TASK}`],
    work_tree: cwd,
    git_branch: "main",
  });

  const other = mkdtempSync(path.join(shared.root, "other-"));
  execFileSync("git", ["worktree", "add", "--quiet", other], { cwd });
  const again = ["continue", (await session()).session_id, "--with", "claude", "--dry-run"];
  expect(await shared.json(again, { cwd: other, env })).toMatchObject({ cwd });
});

test("an agent that we did not start is told the command and the reset, and so is list", async () => {
  const { cwd, env } = desk();
  await shared.text(["install", "claude"], { cwd, env });
  const talk = new ClaudeConversation(shared, cwd).user(TASK).usageLimit(IN_AN_HOUR_MS);
  await talk.hook("StopFailure", { error: "rate_limit" });
  await caughtUp(shared);
  const [{ session_id, resets_at, continue_command }] = await sessionsAt(shared, cwd);
  const advice =
    /Claude Code was .* resets at .*\d\d:\d\d\. To carry on with another agent: agent-continuity continue sess_/;
  const prompt = { session_id: talk.id, transcript_path: talk.file, cwd, hook_event_name: "UserPromptSubmit" };

  expect([Date.parse(resets_at), continue_command]).toEqual([IN_AN_HOUR_MS, `agent-continuity continue ${session_id}`]);
  expect(await shared.text(["list", "--limit", "1", "--format", "text"])).toMatch(advice);
  expect((await shared.json(["hook", "claude"], { input: JSON.stringify(prompt) })).systemMessage).toMatch(advice);
  expect(await new ClaudeConversation(shared, cwd).hook("SessionStart")).toContain(continue_command);
  await caughtUp(shared);
});

test("an agent's last hook does not make an interruption of its limit", async () => {
  const { cwd, env, gemini, run, session } = desk();
  await shared.text(["install", "gemini"], { cwd, env });
  const { finished } = run("start", "--with", "gemini", "--headless", TASK);
  const talk = new GeminiConversation(shared, cwd).user((await gemini.started()).input);
  await talk.hook("BeforeAgent");
  await caughtUp(shared);
  gemini.exit(173);
  await finished;
  await talk.hook("SessionEnd");
  await caughtUp(shared);
  expect((await session()).ends).toEqual(["gemini: usage_limit"]);
});

// macOS has another `script`.
(process.platform === "linux" ? describe : describe.skip)("in a terminal", () => {
  test("the task and the agents are asked for, and Ctrl-C in the countdown leaves the terminal as it was", async () => {
    const { cwd, claude, gemini, inTerminal } = desk();
    const earlier = new ClaudeConversation(shared, cwd).user("Mend the invoices.").usageLimit();
    utimesSync(earlier.file, new Date(), new Date(Date.now() - 60_000));
    new ClaudeConversation(shared, cwd).user(TASK).usageLimit();
    const window = inTerminal('stty -g; agent-continuity continue; echo "Exit $?"; stty -g');
    await window.shows(/2 .*Mend the invoices[^]*Which one/);
    window.type("2\r");
    await window.shows(/1 {2}Claude Code \(at its usage limit\)[^]*3 {2}Gemini CLI[^]*\[2\]/);
    window.type("9\r3, claude\r");
    const { prompt, env } = await gemini.started();
    expect(prompt).toContain("Mend the invoices.");
    new GeminiConversation(shared, cwd).user(prompt).usageLimit(env.GEMINI_TELEMETRY_OUTFILE);
    await window.shows("S stays with Gemini CLI");
    window.type("\x03");

    const { screen } = await window.exited;
    const [before, after] = screen.match(/\w+(?::\w+){20,}/g)!;
    expect([screen, after, claude.hasStarted]).toEqual([expect.stringContaining("Exit 130"), before, false]);
  });

  test("start fails with a sentence", async () => {
    const { screen } = await desk().inTerminal("agent-continuity start --with nobody Task").exited;
    expect(screen).toMatch(/^"nobody" is not an agent/);
  });

  test("a person who stays gets their conversation back", async () => {
    const { claude, gemini, inTerminal, claudeWorks, session } = desk();
    const window = inTerminal("agent-continuity start --with claude,gemini");
    await window.shows("What is the task?");
    window.type(`${TASK}\r`);
    const { talk } = await claudeWorks();
    talk.usageLimit();
    await window.shows("S stays with Claude Code");
    window.type("s");

    expect((await claude.started()).args).toEqual(["--resume", talk.id]);
    talk.user("Try the smaller model.").assistant("Done.");
    claude.exit(0);
    expect([(await window.exited).code, gemini.hasStarted]).toEqual([0, false]);
    expect((await session()).messages).toEqual([TASK, FINDING, "Try the smaller model.", "Done."]);
  });
});

test("while the team's server is away the task moves on, and is then recorded in order", async () => {
  const [host, laptop] = [new Product(), new Product()];
  const gateway = await gatewayTo(host);
  try {
    const { cwd, env, claude, codex, gemini, run, claudeWorks, session } = desk(laptop);
    await laptop.text(["login", gateway.url], { cwd, input: "any-token" });
    const { session_id } = await laptop.json(["create", "--title", "Discounts"], { cwd });
    await laptop.json(["checkpoint", session_id, "--goal", "Add discount codes.", "--rule", "Keep it short."], { cwd });
    const { finished } = run("continue", session_id, "--with", "claude,gemini", "--headless");
    const { talk } = await claudeWorks();
    gateway.become("reset");
    talk.assistant(`The key is ghp_${"a1B2".repeat(9)}. Next step: cap the discount.`).usageLimit();
    const second = await gemini.started();
    new GeminiConversation(laptop, cwd).user(second.input).assistant("Capped. Next step: round to cents.");
    gemini.exit(173);
    expect((await finished).code).toBe(7);
    expect(second.input).toMatch(/Keep it short[^]*server is away[^]*cap the discount/);
    expect(second.input).not.toContain("ghp_");

    const withWork = await laptop.failure(["continue", "--with", "codex", "--apply"], { cwd, env });
    expect(withWork).toMatchObject({ code: "unreachable", hint: expect.stringContaining("recorded work is there") });
    const later = run("continue", "--with", "codex", "--headless");
    const third = await codex.started();
    expect(third.input).toMatch(/Keep it short[^]*round to cents/);
    gateway.become("pass");
    new CodexConversation(laptop, cwd).user(third.input).assistant("Rounded.");
    codex.exit(0);
    expect([(await later.finished).code, claude.hasStarted]).toEqual([0, false]);

    laptop.env.AGENT_CONTINUITY_URL = gateway.url;
    const { ends, messages } = await session();
    expect(ends).toEqual(["claude: usage_limit", "gemini: usage_limit", "codex: completed"]);
    expect(messages).toEqual([
      FINDING,
      expect.stringMatching(/^The key/),
      expect.stringMatching(/^Capped/),
      "Rounded.",
    ]);
  } finally {
    await gateway.close();
    await Promise.all([host.close(), laptop.close()]);
  }
});
