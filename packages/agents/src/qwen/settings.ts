import path from "node:path";
import { trustsFolder } from "../gemini/trust.ts";
import type { AgentSettings, Problem, Scope } from "../settings/agent-settings.ts";
import { mcpCommand } from "../settings/commands.ts";
import { settingIn } from "../settings/configured.ts";
import { hooksPart, jsonFile, serverPart } from "../settings/json-file.ts";
import { FOLDER, qwenHome } from "./folders.ts";

/** Older versions count in milliseconds, and later ones still take a number this large for those. */
const TIMEOUT_MS = 5000;
/** The prompt's hook fires after each round of tools as well, so they need none of their own. */
const EVENTS = ["SessionStart", "UserPromptSubmit", "Stop", "StopFailure", "SubagentStop", "SessionEnd"];

const TRUST_FOLDER = 'Start `qwen` in the top folder of the repository, and choose "Trust folder" when it asks.';
const APPROVE_SERVER = "Start `qwen` in the top folder of the repository, and approve the MCP server agent-continuity.";

function folder({ project, userHome, env }: Scope): string {
  return project === null ? qwenHome(userHome, env) : path.join(project, FOLDER);
}

function distrust(scope: Scope, cwd: string): Problem[] {
  const own = qwenHome(scope.userHome, scope.env);
  const disabled = [...new Set([own, folder(scope)])]
    .map((place) => path.join(place, "settings.json"))
    .filter((file) => settingIn(file, "disableAllHooks") === true)
    .map((file) => ({ message: "Qwen Code's hooks are turned off.", fix: `Remove disableAllHooks from ${file}.` }));
  // A user's own hooks run in any folder.
  if (scope.project === null || trustsFolder(own, cwd, { asksByDefault: false })) return disabled;
  return [{ message: "Qwen Code does not trust this folder yet.", fix: TRUST_FOLDER }, ...disabled];
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files(scope) {
    const hooks = hooksPart("qwen", EVENTS, TIMEOUT_MS);
    // By default the model has to search for a server's tools before it can call them.
    const server = serverPart("mcpServers", { ...mcpCommand(scope), alwaysLoadTools: true });
    return [jsonFile(path.join(folder(scope), "settings.json"), "hooks and mcp", hooks, server)];
  },
  trustPrompts: ({ project }) => (project === null ? [] : [APPROVE_SERVER]),
  distrust,
};
