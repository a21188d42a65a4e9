import { jest } from "@jest/globals";
import { agents } from "./list.ts";

const read = () => null;
const reply = (_event, additionalContext) => JSON.stringify({ additionalContext });
const partial = {
  name: "scribe",
  aliases: ["scribe-cli"],
  title: "Scribe",
  executable: "scribe",
  hooks: { read, reply },
};
jest.unstable_mockModule("./list.ts", () => ({ agents: [...agents, partial] }));
const { agentAround, agentsWith, namesWith, recordedName, requireAgent } = await import("./agents.ts");

test("an agent is offered for just the abilities that it has", () => {
  expect(requireAgent(" Scribe-CLI", "hooks")).toBe(partial);
  expect(recordedName("scribe-cli")).toBe("scribe");
  expect(namesWith("hooks")).toMatch(/^claude, codex, .* or scribe$/);
  expect(agentsWith("launcher")).not.toContain(partial);
});

test.each([
  ["transcripts", "We cannot read the transcripts of Scribe."],
  ["settings", "Scribe has no settings that we can add to."],
  ["launcher", "We cannot start Scribe with a packet."],
  ["stream", "Scribe prints no stream that we can read."],
])("a command that needs %s says that it is lacking, and who has it", (ability, message) => {
  const refusal = { code: "invalid_input", message, hint: expect.stringMatching(/^Use claude, (?!.*scribe)/) };
  expect(() => requireAgent("scribe", ability)).toThrow(expect.objectContaining(refusal));
});

test("no two agents answer to one name", () => {
  const names = agents.flatMap(({ name, aliases }) => [name, ...aliases]);
  expect(names).toEqual([...new Set(names)]);
});

test("a command knows whose shell it runs in", () => {
  expect([agentAround({ CODEX_THREAD_ID: "1" }), agentAround({ CLAUDECODE: "" })]).toEqual(["codex", undefined]);
});
