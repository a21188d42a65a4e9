import { mcpCommand } from "../settings/commands.ts";
import { configFile, parseConfig } from "./config-file.ts";

const server = mcpCommand({ project: "/shop" });
const file = configFile("config.toml", server);

test.each([
  "",
  'model = "a" # why',
  "a = 1\r\nb = 2\n",
  '# mine\r\nmodel = "a"\r\n\r\n',
  '[mcp_servers.memo]\ncommand = "memo"\n\n[tui]\nbig = 9007199254740993\n# last\n',
])("our table goes into %j once, and comes out again", (text) => {
  const added = file.add(text);
  expect(parseConfig(added).mcp_servers?.["agent-continuity"]).toEqual(server);
  expect(file.add(added)).toBe(added);
  expect(file.remove(added, [])).toBe(text);
});

test("subtables that Codex added go with ours, and what follows them stays", () => {
  const later = '\n# trusted by me\n[projects."/shop"]\ntrust_level = "trusted"\n';
  const text = `${file.add("a = 1\n")}\n[mcp_servers.agent-continuity.tools.list]\napproval_mode = "approve"\n${later}`;
  expect(file.remove(text, [])).toBe(`a = 1\n${later}`);
});

test("a layout that our table would break is refused", () => {
  expect(() => file.add('mcp_servers = { memo = { command = "memo" } }\n')).toThrow(/cannot be edited safely/);
});

test("a fault is named by its line, without quoting the file", () => {
  expect(() => file.add('key = "secret"\noops\n')).toThrow(new SyntaxError("invalid TOML on line 2"));
});
