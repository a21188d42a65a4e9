import { readFileSync } from "node:fs";
import { installedPath } from "@agent-continuity/home/installation";
import { caughtUp, messagesOf, sessionsAt } from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { continueWith } from "@agent-continuity/tests/stand-in";
import { useClones } from "@agent-continuity/workspace/testing/clones";

const product = useProduct();
const clones = useClones();

test("Copilot CLI is captured by its own hooks and not by Claude Code's, and a rewind becomes a branch", async () => {
  const cwd = clones.team().alice.root;
  const id = "cccccccc-1111-4111-8111-111111111117";
  const transcript = `session-state/${id}/events.jsonl`;
  const stop = async (agent: string, fixture: string) => {
    const text = readFileSync(installedPath("tests/fixtures/copilot", fixture), "utf8");
    // Its times are moved to when the agent was opted in.
    const now = text.replaceAll("/home/dev/shop", cwd).replace(/20\d\d-[\d-]+T[\d:.]+Z/g, new Date().toISOString());
    const transcript_path = product.write(`.copilot/${transcript}`, now);
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: id, cwd, transcript_path });
    await product.text(["hook", agent], { cwd, input, env: { COPILOT_PROJECT_DIR: cwd } });
    await caughtUp(product);
  };

  await product.text(["install", "claude"], { cwd });
  await stop("claude", "before-rewind.jsonl");
  expect(await sessionsAt(product, cwd)).toEqual([]);

  await product.text(["install", "copilot"], { cwd });
  await stop("copilot", "before-rewind.jsonl");
  const [{ session_id }] = await sessionsAt(product, cwd);
  expect(await messagesOf(product, session_id)).toContain("Call them coupons.");
  await stop("copilot", transcript);
  await eventually(async () => expect(await messagesOf(product, session_id)).toContain("Call them vouchers."));
  expect(await messagesOf(product, session_id)).not.toContain("Call them coupons.");
});

test("continue picks up a Cursor conversation, which later grows on the same branch", async () => {
  const cwd = clones.team().alice.root;
  const row = (role: string, ...content: object[]) => ({ role, message: { content } });
  const prompt = (words: string) => row("user", { type: "text", text: `<user_query>\n${words}\n</user_query>` });
  const edit = { type: "tool_use", name: "Write", input: { path: `${cwd}/codes.js`, contents: "" } };
  const test = { type: "tool_use", name: "Shell", input: { command: "npm test" } };
  const turn = [
    prompt("Add discount codes."),
    row("assistant", { type: "text", text: "The parser is done." }, edit, test),
  ];
  const project = cwd.slice(1).replace(/[^a-z\d]/gi, "-");
  const save = (...rows: object[]) =>
    product.write(
      `.cursor/projects/${project}/agent-transcripts/one.jsonl`,
      rows.map((one) => `${JSON.stringify(one)}\n`).join(""),
    );

  save(...turn, { type: "turn_ended", status: "error", error: "Rate limit reached" });
  const agent = await continueWith(product, "claude", cwd, "--", "-p");
  for (const words of ["Add discount codes.", "The parser is done.", "codes.js", "usage limit"]) {
    expect(agent.input).toContain(words);
  }
  expect(agent.input).not.toMatch(/pass/i);
  await agent.exit(0);

  save(...turn, prompt("Go on."));
  const { sessions } = await product.json(["import", "--from", "cursor"], { cwd });
  expect(sessions).toMatchObject([{ added: 1, collisions: 0 }]);
  expect((await product.json(["branch-list", sessions[0].session_id])).branches).toHaveLength(1);
});
