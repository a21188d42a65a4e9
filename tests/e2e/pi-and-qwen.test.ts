// The two agents whose limit no hook announces, each played from what it really wrote.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { sampleFile } from "@agent-continuity/agents/transcript/testing/files";
import { caughtUp, messagesOf, sessionsAt } from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const product = useProduct();
const clones = useClones();

const sampleIn = (cwd: string, name: string) =>
  readFileSync(sampleFile(name), "utf8").replaceAll("/home/dev/shop", cwd);

/** Loads the extension twice, as pi does when both a repository and `continue` bring it. */
const PLAY_PI = `
  const [source, file] = process.argv.slice(1);
  const { default: extension } = await import("data:text/javascript," + encodeURIComponent(source));
  const [handlers, seen] = [[], []];
  const pi = () => ({ on: (...handler) => handlers.push(handler), appendEntry: (_type, data) => seen.push(data) });
  [pi(), pi()].forEach(extension);
  const sessionManager = { getSessionId: () => "ID", getSessionFile: () => file, getEntries: () => [] };
  for (const [name, event] of [
    ["session_start"],
    ["before_agent_start"],
    ["after_provider_response", { status: 429, headers: { "retry-after": "Fri, 01 Jan 2027 00:00:00 GMT" } }],
    ["turn_end", { message: { stopReason: "error" } }],
    ["agent_settled"],
    ["session_shutdown"],
  ]) {
    for (const [, handler] of handlers.filter(([wanted]) => wanted === name)) {
      seen.push((await handler(event ?? {}, { cwd: process.cwd(), sessionManager }))?.message);
    }
  }
  console.log(JSON.stringify(seen.filter(Boolean)));`;

test("pi's extension gives the open tasks once, notes when a limit resets, and has the conversation recorded", async () => {
  const { root: cwd } = clones.team().alice;
  await product.text(["install", "pi"], { cwd });
  const open = await product.json(["create", "--title", "Fix the cart total"], { cwd });
  const transcript = sampleIn(cwd, "07-19-03-668");
  const script = PLAY_PI.replace("ID", JSON.parse(transcript.split("\n")[0]!).id);
  const source = readFileSync(`${cwd}/.pi/extensions/agent-continuity.js`, "utf8");
  const args = ["--input-type=module", "-e", script, source, product.write("pi.jsonl", transcript)];
  const env = { ...product.env, AGENT_CONTINUITY_HOOK_WAIT_MS: "8000" };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });
  await caughtUp(product);

  expect(JSON.parse(stdout)).toEqual([
    { customType: "agent-continuity", content: expect.stringContaining(open.session_id), display: false },
    { gaveUp: true, resetsAt: "2027-01-01T00:00:00.000Z" },
  ]);
  const session = (await sessionsAt(product, cwd)).find(({ agent }) => agent === "pi");
  expect(await messagesOf(product, session.session_id)).toEqual(["Add discount codes.", "Starting."]);
});

test("pi's return to a branch that it had left is stored as that branch's way on", async () => {
  const { sessions } = await product.json(["import", sampleFile("07-19-03-440")]);
  const { session_id, branch_id } = sessions[0];
  const events = await product.log(session_id, ["--branch", branch_id]);

  expect(events.flatMap(({ text }) => text ?? []).slice(-6)).toEqual([
    "Use a list.",
    "A list it is.",
    "Add tests for it.",
    "Tests added.",
    "Say hello again.",
    "Hello.",
  ]);
});

test("a 429 that Qwen Code sleeps on becomes a usage limit, with no further hook and no further line", async () => {
  const { root: cwd } = clones.team().alice;
  await product.text(["install", "qwen"], { cwd });
  const rows = sampleIn(cwd, "e4e4b562").replace("Usage limit reached (mock).", "Too many requests").trim().split("\n");
  // Six seconds short of the two minutes that a throttle is given.
  const timestamp = new Date(Date.now() - 114_000).toISOString();
  const lines = rows.map((line) => `${JSON.stringify({ ...JSON.parse(line), timestamp })}\n`);
  const payload = {
    hook_event_name: "UserPromptSubmit",
    prompt: "Add discount codes.",
    session_id: JSON.parse(rows[0]!).sessionId,
    transcript_path: product.write("qwen.jsonl", lines.join("")),
    cwd,
  };
  await product.text(["hook", "qwen"], { input: JSON.stringify(payload) });

  await eventually(async () => {
    expect(await sessionsAt(product, cwd)).toMatchObject([{ agent: "qwen", stop_reason: "usage_limit" }]);
  });
});
