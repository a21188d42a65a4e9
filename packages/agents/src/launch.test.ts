import { markPacket, packetOrigin, stripPackets } from "@agent-continuity/core/packet/marker";
import { requireAgent } from "./agents.ts";
import { withoutMentions } from "./mentions.ts";

const ORIGIN = { session_id: `sess_${"a".repeat(32)}`, branch_id: `br_${"b".repeat(32)}` };
const packetOf = (body) => markPacket(body, `${ORIGIN.session_id} ${ORIGIN.branch_id}`);
const packet = packetOf("## Goal\nA private matter.");
const START = { packet, cwd: "/shop", folder: "/my home/1", env: {}, hasTerminal: true, dryRun: true };
const OPENING = expect.stringContaining("Carry on with the task");

const launch = async (agent, args, start = {}) =>
  (await requireAgent(agent, "launcher").launcher()).launch({ ...START, args, ...start });

test.each([
  ["claude", []],
  ["codex", []],
  ["codex", ["-p", "work"]],
  ["opencode", []],
  ["gemini", ["-p"]],
])("%s %j keeps the packet private, and its first prompt leads to the session", async (agent, given) => {
  const { args, env, input, files = {} } = await launch(agent, given);
  const firstPrompt = input ?? args.at(-1);

  expect(JSON.stringify([args, env])).not.toContain("private matter");
  expect([input, ...Object.values(files)]).toContain(packet);
  expect(packetOrigin(firstPrompt)).toEqual(ORIGIN);
  expect(stripPackets(firstPrompt)).toBe("");
});

test.each([
  ["claude", ["--allowedTools", "Bash"]],
  ["claude", ["-p", "and be brief"]],
  ["codex", ["-m", "x", "exec", "--json"]],
  ["opencode", ["run"]],
  ["gemini", ["-p", "and be brief"]],
  ["gemini", ["--output-format=json"]],
])("%s %j reads the packet on standard input", async (agent, args) => {
  expect(await launch(agent, args)).toEqual({ args, input: packet });
});

test.each([
  ["codex", ["-m", "x"], ["resume", "THREAD", "-m", "x", "--", OPENING]],
  ["codex", ["resume", "--last"], ["resume", "--last", "--", expect.stringContaining("read /my home/1/packet.md")]],
  ["opencode", ["-m", "a/b"], ["-m", "a/b", "--prompt", OPENING]],
  ["gemini", ["-p", "--yolo"], ["-p", OPENING, "--yolo"]],
])("%s %j opens with a short prompt", async (agent, given, args) => {
  expect((await launch(agent, given)).args).toEqual(args);
});

test("OpenCode keeps the settings that its user gave in the environment", async () => {
  const env = { OPENCODE_CONFIG_CONTENT: '{ "model": "a/b", /* mine */ "plugin": ["own"] }' };
  const config = JSON.parse((await launch("opencode", [], { env })).env.OPENCODE_CONFIG_CONTENT);
  expect(config).toEqual({ model: "a/b", plugin: ["own", "file:///my%20home/1/plugin.mjs"] });
});

test("in a terminal Gemini CLI takes the packet as an argument, and attaches no file for it", async () => {
  const { args } = await launch("gemini", [], { packet: packetOf("see @.env") });
  expect(args).toEqual(["-i", packetOf(String.raw`see \@.env`)]);
});

test.each([
  ["claude", String.raw`see \@.env, lodash@4`],
  ["gemini", String.raw`see \@.env, lodash\@4`],
  ["codex", "see @.env, lodash@4"],
])("%s is not made to attach a file that a packet mentions", (agent, piped) => {
  expect(withoutMentions(requireAgent(agent, "launcher"), "see @.env, lodash@4")).toBe(piped);
});

test.each(["codex", "gemini"])("%s gets the words after a packet as typed, in its prompt", async (agent) => {
  const { args } = await launch(agent, [], { packet: `${packet}\nMend @cart.ts.` });
  expect(packetOrigin(args.at(-1))).toEqual(ORIGIN);
  expect(stripPackets(args.at(-1))).toBe("Mend @cart.ts.");
});
