// Each wrapper around its real CLI, whose hooks are installed too.
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { caughtUp, messagesOf, sessionsAt } from "../support/conversations.ts";
import { useProduct } from "../support/product.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { setUpAgents } from "./real-agents.ts";

const product = useProduct();
const cwd = useClones().team().alice.root;
let model: ScriptedModel;

beforeAll(async () => {
  model = await ScriptedModel.start();
  setUpAgents(product, model.url, cwd);
  await product.text(["install", "claude", "codex", "opencode", "gemini"], { cwd });
});
afterAll(() => model.stop());

test.each([
  ["claude", []],
  ["codex", []],
  ["opencode", []],
  ["gemini", ["--approval-mode", "yolo"]],
])("a wrapped %s is recorded once, even if its transcript is imported later", async (agent, options) => {
  const { session_id } = await product.json(["create", "--title", `The task of ${agent}`], { cwd });
  const sessions = (await sessionsAt(product, cwd)).length;
  model.play({ say: "Looking.", shell: "sleep 8", timeoutMs: 1000 }, { say: "It says one." }, { say: "It has ended." });
  const args = ["--session-id", session_id, "--resume", "--text", "What is in the file?", "--", ...options];
  await product.text(args, { cwd, bin: `agent-continuity-${agent}` });
  await caughtUp(product);
  await product.run(["import", "--from", agent], { cwd });

  expect(model.requests[0]!.includes(`The task of ${agent}`)).toBe(true);
  // Claude Code sends the command to the background, and replies again when it ends.
  const replies = ["Looking.", "It says one.", ...(agent === "claude" ? ["It has ended."] : [])];
  expect(await messagesOf(product, session_id)).toEqual(["What is in the file?", ...replies]);
  const events = await product.log(session_id);
  const usages = events.filter(({ type }) => type === "usage.reported");
  expect(events.filter(({ type }) => type === "tool.returned")).toMatchObject([
    { no_outcome: expect.any(String) },
    ...(agent === "claude" ? [{ exit_code: 0 }] : []),
  ]);
  expect(usages.reduce((sum, { output_tokens }) => sum + output_tokens, 0)).toBe(50 * replies.length);
  expect(events.find(({ type }) => type === "run.started")).toMatchObject({ work_tree: cwd });
  expect(await sessionsAt(product, cwd)).toHaveLength(sessions);
});
