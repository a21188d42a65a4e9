// The limits that only a launch can notice, since no transcript shows them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { requireAgent } from "./agents.ts";
import { STALLED } from "./opencode/limit.ts";

const root = mkdtempSync(path.join(tmpdir(), "launch-"));
afterAll(() => rmSync(root, { recursive: true }));

async function watched(agent, args, folder = mkdtempSync(path.join(root, "run-"))) {
  const start = { packet: "", args, cwd: folder, folder, env: { HOME: folder }, hasTerminal: true, dryRun: false };
  const launch = await (await requireAgent(agent, "launcher").launcher()).launch({ ...start, watchLimit: true });
  for (const [file, text] of Object.entries(launch.files ?? {})) writeFileSync(file, text);
  return { env: launch.env, limit: (signs) => launch.limit(signs), folder };
}

describe("Gemini CLI", () => {
  const DAILY = '{"error":{"message":"Used up.","details":[{"quotaId":"GenerateRequestsPerDayPerProject"}]}}';
  const event = (name, secondsAgo, fields = {}) => ({
    "event.name": `gemini_cli.${name}`,
    "event.timestamp": new Date(Date.now() - secondsAgo * 1000).toISOString(),
    role: "main",
    ...fields,
  });
  const refusal = (error, secondsAgo, fields = {}) =>
    event("api_error", secondsAgo, { status_code: 429, error, ...fields });

  async function limitAfter(events, hasExited = false) {
    const { env, limit } = await watched("gemini", []);
    const documents = events.map((attributes) => `${JSON.stringify({ attributes, _body: "" }, null, 2)}\n`);
    writeFileSync(env.GEMINI_TELEMETRY_OUTFILE, documents.join(""));
    return limit({ inTranscript: undefined, hasExited });
  }

  test.each([
    ["a daily quota", [refusal(DAILY, 30)], true],
    ["a daily quota, with another model perhaps about to be asked", [refusal(DAILY, -600)], false],
    ["a daily quota, and then another model", [refusal(DAILY, 30), event("api_request", 29)], false],
    ["a side job's quota", [event("api_response", 40), refusal(DAILY, 30, { role: "utility_router" })], false],
    ["a short wait", [refusal("Please retry in 41.5s.", 30)], false],
    ["a short wait that was never ended", [refusal("Please retry in 41.5s.", 600)], true],
    ["an overload", [refusal("Overloaded.", 600, { status_code: 503 })], false],
    ["a tool that speaks of one", [event("tool_call", 600, { status_code: 429, error: DAILY })], false],
  ])("%s", async (_name, events, isLimit) => {
    expect((await limitAfter(events))?.stop_reason).toBe(isLimit ? "usage_limit" : undefined);
  });

  test("the reset is counted from the error", async () => {
    const error = refusal("Your quota will reset after 2h3m4s.", 0);
    const { resets_at } = await limitAfter([error], true);
    expect(Date.parse(resets_at) - Date.parse(error["event.timestamp"])).toBe(7_384_000);
  });

  test("the user's own telemetry is left alone", async () => {
    const folder = mkdtempSync(path.join(root, "run-"));
    mkdirSync(path.join(folder, ".gemini"));
    writeFileSync(path.join(folder, ".gemini/settings.json"), '{ /* ours */ "telemetry": { "enabled": true } }');
    expect((await watched("gemini", [], folder)).env).toBeUndefined();
  });
});

test.each([[[]], [["run"]]])("OpenCode %j is at a limit only while its retry is far off", async (args) => {
  const { folder, limit } = await watched("opencode", args);
  const signs = { inTranscript: STALLED, hasExited: false };
  expect(limit(signs)).toBe(STALLED);

  const plugin = await (await import(pathToFileURL(path.join(folder, "retries.mjs")).href)).AgentContinuityRetries();
  const after = async (status) => {
    await plugin.event({ event: { type: "session.status", properties: { sessionID: "ses_1", status } } });
    return limit(signs);
  };
  const next = Date.now() + 3_600_000;
  expect(await after({ type: "retry", next: Date.now() + 90_000 })).toBeUndefined();
  expect(await after({ type: "retry", next })).toMatchObject({ resets_at: new Date(next).toISOString() });
  expect(await after({ type: "busy" })).toBeUndefined();
});
