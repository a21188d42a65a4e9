import path from "node:path";
import type { AgentSettings, Scope } from "../settings/agent-settings.ts";
import { mcpCommand } from "../settings/commands.ts";
import { hooksPart, jsonFile, serverPart } from "../settings/json-file.ts";
import { trustsFolder } from "./trust.ts";

const FOLDER = ".gemini";
const TIMEOUT_MS = 5000;
const EVENTS = ["SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"];

const TRUST_FOLDER = 'Start `gemini` in the repository, and choose "Trust folder" when it asks.';

function folder({ project, userHome, env }: Scope): string {
  return path.join(project ?? (env.GEMINI_CLI_HOME || userHome), FOLDER);
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files(scope) {
    const hooks = hooksPart("gemini", EVENTS, TIMEOUT_MS);
    const server = serverPart("mcpServers", mcpCommand(scope));
    return [jsonFile(path.join(folder(scope), "settings.json"), "hooks and mcp", hooks, server)];
  },
  trustPrompts: () => [TRUST_FOLDER],
  distrust: (scope, cwd) =>
    trustsFolder(folder({ ...scope, project: null }), cwd, { asksByDefault: true })
      ? []
      : [{ message: "Gemini CLI does not trust this folder yet.", fix: TRUST_FOLDER }],
};
