import path from "node:path";
import type { AgentSettings, Scope } from "../settings/agent-settings.ts";
import { mcpCommand } from "../settings/commands.ts";
import { hooksPart, jsonFile, serverPart } from "../settings/json-file.ts";
import { valueAt } from "../settings/json-text.ts";
import { withSettings } from "../settings/saved-text.ts";
import { isWithin } from "../settings/within.ts";

const FOLDER = ".gemini";
const TIMEOUT_MS = 5000;
const EVENTS = ["SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"];

const TRUST_FOLDER = 'Start `gemini` in the repository, and choose "Trust folder" when it asks.';

function folder({ project, userHome, env }: Scope): string {
  return path.join(project ?? (env.GEMINI_CLI_HOME || userHome), FOLDER);
}

/** The rule for the nearest folder decides. */
function isTrusted(scope: Scope, cwd: string): boolean {
  const read = (name: string, ...keys: string[]) =>
    withSettings(path.join(folder({ ...scope, project: null }), name), (text) => valueAt(text, keys));
  if (read("settings.json", "security", "folderTrust", "enabled") === false) return true;
  const [nearest] = Object.entries(read("trustedFolders.json") ?? {})
    .filter(([place, rule]) => isWithin(rule === "TRUST_PARENT" ? path.dirname(place) : place, cwd))
    .sort(([one], [other]) => other.length - one.length);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}

export const settings: AgentSettings = {
  folder,
  files(scope) {
    const hooks = hooksPart("gemini", EVENTS, TIMEOUT_MS);
    const server = serverPart("mcpServers", mcpCommand(scope.project && FOLDER));
    return [jsonFile(path.join(folder(scope), "settings.json"), "hooks and mcp", hooks, server)];
  },
  trustPrompts: () => [TRUST_FOLDER],
  distrust: (scope, cwd) =>
    isTrusted(scope, cwd) ? [] : [{ message: "Gemini CLI does not trust this folder yet.", fix: TRUST_FOLDER }],
};
