import { readFileSync } from "node:fs";
import { requireAgent } from "./agents.ts";

function calls(agent: string, name: string) {
  const lines = readFileSync(`tests/fixtures/${agent}/hooks/${name}.jsonl`, "utf8").trimEnd().split("\n");
  return lines.flatMap((line) => requireAgent(agent, "hooks").hooks.read(JSON.parse(line)) ?? []);
}

const milestones = (agent: string, name: string) =>
  calls(agent, name)
    .map(({ moment }) => moment)
    .filter((moment) => moment !== "worked");

test.each(["claude", "codex", "gemini"])("%s: a turn starts, is prompted, ends and closes", (agent) => {
  expect(milestones(agent, "main")).toEqual(["started", "prompted", "turn_ended", "closed"]);
  expect(milestones(agent, "limit")).toEqual(["started", "prompted", "closed"]);
});

test("a failure hook gives the reason why the turn stopped", () => {
  const reasons = (agent: string) => calls(agent, "tui").flatMap(({ ending }) => ending?.stop_reason ?? []);
  expect(reasons("claude")).toEqual(["usage_limit"]);
  expect(reasons("codex")).toEqual(["interrupted"]);
});

test("compaction is seen once, where context can be added", () => {
  for (const agent of ["claude", "opencode"]) {
    const compactions = calls(agent, "compact").filter(({ moment }) => moment === "compacted");
    expect(compactions).toMatchObject([{ contextEvent: expect.any(String) }]);
  }
});

test.each(["claude", "codex"])("%s: a subagent's events, and its report, are only its parent's work", (agent) => {
  const all = calls(agent, "subagent");
  expect(new Set(all.map(({ conversationId }) => conversationId)).size).toBe(1);
  expect(new Set(all.flatMap(({ transcript }) => transcript ?? [])).size).toBe(1);
  expect(all.filter(({ moment }) => moment === "prompted")).toHaveLength(1);
});

test("Gemini CLI gets context only after the prompt, and its stub file on resume is passed over", () => {
  expect(calls("gemini", "main").flatMap(({ contextEvent }) => contextEvent ?? [])).toEqual(["BeforeAgent"]);
  expect(new Set(calls("gemini", "resume").map(({ transcript }) => transcript)).size).toBe(1);
});

test("a retry that OpenCode puts off for hours is a usage limit, and one in a second is not", () => {
  const retryIn = (ms: number) => {
    const properties = { sessionID: "ses_1", status: { next: Date.now() + ms } };
    return requireAgent("opencode", "hooks").hooks.read({
      hook: "event",
      args: { type: "session.status", properties },
    });
  };
  expect(retryIn(3 * 3600_000)?.ending).toMatchObject({ stop_reason: "usage_limit", resets_at: expect.any(String) });
  expect(retryIn(1000)).toBeNull();
});

test.each([null, 7, [], {}, { session_id: 1, cwd: "/" }])("%j is refused, with what it lacks", (payload) => {
  expect(() => requireAgent("claude", "hooks").hooks.read(payload)).toThrow("has no session_id");
  expect(() => requireAgent("opencode", "hooks").hooks.read(payload)).toThrow("has no hook");
});
