import path from "node:path";
import type { AgentSettings, Problem, Scope, SettingsFile } from "../settings/agent-settings.ts";
import { hookCommand, mcpCommand, OUR_NAME } from "../settings/commands.ts";
import { jsonFile, serverPart } from "../settings/json-file.ts";
import { valueAt } from "../settings/json-text.ts";
import { ownFile } from "../settings/own-file.ts";
import { withSettings } from "../settings/saved-text.ts";
import { isWithin } from "../settings/within.ts";
import { asTexts } from "../transcript/loose-json.ts";
import { copilotHome } from "./home.ts";

const FOLDER = ".github";
const TIMEOUT_SECONDS = 5;
/** Under these names it sends the same fields as Claude Code. */
const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"];

const TRUST_FOLDER = "Start `copilot` in the repository, and tell it to remember that you trust the folder.";

function folder({ project, userHome, env }: Scope): string {
  return project === null ? copilotHome(userHome, env) : path.join(project, FOLDER);
}

function hooksFile(scope: Scope): SettingsFile {
  const hook = { type: "command", bash: hookCommand("copilot"), timeoutSec: TIMEOUT_SECONDS };
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [hook]]));
  return ownFile(path.join(folder(scope), "hooks", `${OUR_NAME}.json`), "hooks", {
    isOurs: (text) => text.includes(hook.bash),
    content: () => `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`,
  });
}

/** In a repository it reads Claude Code's file, so the two must agree on our entry. */
function serverFile(scope: Scope): SettingsFile {
  const { project } = scope;
  const file = project === null ? path.join(folder(scope), "mcp-config.json") : path.join(project, ".mcp.json");
  return jsonFile(file, "mcp", serverPart("mcpServers", { type: "stdio", ...mcpCommand(scope) }));
}

function distrust(scope: Scope, cwd: string): Problem[] {
  const own = ["config.json", "settings.json"].map((name) => path.join(copilotHome(scope.userHome, scope.env), name));
  const shared = ["settings.json", "settings.local.json"].map((name) => path.join(folder(scope), "copilot", name));
  const setting = (file: string, key: string) => withSettings(file, (text) => valueAt(text, [key]));
  const problems = [...own, ...shared]
    .filter((file) => setting(file, "disableAllHooks") === true)
    .map((file) => ({ message: "Copilot CLI's hooks are turned off.", fix: `Remove disableAllHooks from ${file}.` }));
  const trusted = own.flatMap((file) => asTexts(setting(file, "trustedFolders")));
  if (scope.project === null || trusted.some((place) => isWithin(place, cwd))) return problems;
  return [{ message: "Copilot CLI does not trust this folder yet.", fix: TRUST_FOLDER }, ...problems];
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files: (scope) => [hooksFile(scope), serverFile(scope)],
  trustPrompts: ({ project }) => (project === null ? [] : [TRUST_FOLDER]),
  distrust,
};
