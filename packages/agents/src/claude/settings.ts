import path from "node:path";
import type { AgentSettings, Problem, Scope } from "../settings/agent-settings.ts";
import { mcpCommand } from "../settings/commands.ts";
import { hooksPart, jsonFile, serverPart } from "../settings/json-file.ts";
import { valueAt } from "../settings/json-text.ts";
import { withSettings } from "../settings/saved-text.ts";
import { isWithin } from "../settings/within.ts";

const FOLDER = ".claude";
const TIMEOUT_SECONDS = 5;
const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "StopFailure", "SubagentStop", "SessionEnd"];

const TRUST_FOLDER = "Start `claude` in the repository, and answer yes when it asks whether you trust the folder.";

function folder({ project, userHome, env }: Scope): string {
  return project === null ? env.CLAUDE_CONFIG_DIR || path.join(userHome, FOLDER) : path.join(project, FOLDER);
}

function stateFile({ userHome, env }: Scope): string {
  return path.join(env.CLAUDE_CONFIG_DIR || userHome, ".claude.json");
}

function untrustedFolder(scope: Scope, cwd: string): Problem[] {
  const projects = withSettings(stateFile(scope), (text) => valueAt(text, ["projects"]) ?? {});
  const known = Object.entries(projects as Record<string, { hasTrustDialogAccepted?: boolean } | null>);
  if (known.some(([place, state]) => state?.hasTrustDialogAccepted && isWithin(place, cwd))) return [];
  return [{ message: "Claude Code does not trust this folder yet.", fix: TRUST_FOLDER }];
}

function disabledHooks(scope: Scope): Problem[] {
  const files = [
    path.join(folder({ ...scope, project: null }), "settings.json"),
    path.join(folder(scope), "settings.json"),
    path.join(folder(scope), "settings.local.json"),
  ];
  return [...new Set(files)]
    .filter((file) => withSettings(file, (text) => valueAt(text, ["disableAllHooks"]) === true))
    .map((file) => ({ message: "Claude Code's hooks are turned off.", fix: `Remove disableAllHooks from ${file}.` }));
}

export const settings: AgentSettings = {
  folder,
  files(scope) {
    const { project } = scope;
    const server = serverPart("mcpServers", { type: "stdio", ...mcpCommand(scope) });
    return [
      jsonFile(path.join(folder(scope), "settings.json"), "hooks", hooksPart("claude", EVENTS, TIMEOUT_SECONDS)),
      jsonFile(project === null ? stateFile(scope) : path.join(project, ".mcp.json"), "mcp", server),
    ];
  },
  trustPrompts: ({ project }) =>
    project === null ? [TRUST_FOLDER] : [TRUST_FOLDER, "Approve the MCP server agent-continuity when it asks."],
  distrust: (scope, cwd) => [...untrustedFolder(scope, cwd), ...disabledHooks(scope)],
};
