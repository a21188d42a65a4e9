import { requireAgent } from "./agents.ts";

const launch = async (agent: string, args: string[]) =>
  (await requireAgent(agent, "launcher").launcher()).launch("PACKET", args);

test.each([
  ["claude", [], ["PACKET"]],
  ["claude", ["--allowedTools", "Bash"], ["--allowedTools", "Bash", "--", "PACKET"]],
  ["codex", [], ["PACKET"]],
  ["opencode", ["-m", "a/b"], ["-m", "a/b", "--prompt", "PACKET"]],
  ["gemini", [], ["-i", "PACKET"]],
  ["gemini", ["-p", "--yolo"], ["-p", "PACKET", "--yolo"]],
])("%s %j has the prompt among its arguments", async (agent, given, args) => {
  expect(await launch(agent, given)).toEqual({ args, input: null });
});

test.each([
  ["claude", ["-p", "and be brief"]],
  ["codex", ["-m", "x", "exec", "--json"]],
  ["opencode", ["run"]],
  ["gemini", ["-p", "and be brief"]],
  ["gemini", ["--output-format=json"]],
])("%s %j is headless, and reads the prompt", async (agent, args) => {
  expect(await launch(agent, args)).toEqual({ args, input: "PACKET" });
});
