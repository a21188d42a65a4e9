import path from "node:path";
import type { AgentSettings, Problem, Scope } from "../settings/agent-settings.ts";
import { mcpCommand } from "../settings/commands.ts";
import { findOurHook, hooksPart, jsonFile } from "../settings/json-file.ts";
import { withSettings } from "../settings/saved-text.ts";
import { type CodexConfig, configFile, parseConfig } from "./config-file.ts";

const FOLDER = ".codex";
/** Codex warns at each start if SessionEnd or Interrupt asks for more. */
const TIMEOUT_SECONDS = 3;
const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "Interrupt", "SubagentStop", "SessionEnd"];

/** Codex gives a server only the variables that are named for it. */
const PASSED_ON = ["AGENT_CONTINUITY_HOME", "AGENT_CONTINUITY_URL", "AGENT_CONTINUITY_TOKEN"];

const TRUST_FOLDER = 'Start `codex` in the repository, and accept "Trust this folder".';
const TRUST_HOOKS = 'Start `codex`, and at "Hooks need review" trust ours. Until then it skips them without a word.';

function folder({ project, userHome, env }: Scope): string {
  return project === null ? env.CODEX_HOME || path.join(userHome, FOLDER) : path.join(project, FOLDER);
}

/** In a linked work tree Codex goes by the main one, for its hooks and for its trust. */
function trustedRoot({ project, mainTree }: Scope): string | null {
  return project && (mainTree ?? project);
}

function hooksFile(scope: Scope): string {
  return path.join(folder({ ...scope, project: trustedRoot(scope) }), "hooks.json");
}

function areHooksTrusted(file: string, config: CodexConfig): boolean {
  return withSettings(file, (text) =>
    EVENTS.every((event) => {
      const found = findOurHook(text, event);
      const name = event.replace(/(?<=.)(?=[A-Z])/g, "_").toLowerCase();
      const state = found && config.hooks?.state?.[`${file}:${name}:${found.group}:${found.index}`];
      return state?.trusted_hash !== undefined && state.enabled !== false;
    }),
  );
}

function distrust(scope: Scope): Problem[] {
  const config = withSettings(path.join(folder({ ...scope, project: null }), "config.toml"), parseConfig);
  const problems: Problem[] = [];
  const root = trustedRoot(scope);
  if (root !== null && config.projects?.[root]?.trust_level !== "trusted") {
    problems.push({ message: "Codex does not trust this folder yet.", fix: TRUST_FOLDER });
  }
  if (!areHooksTrusted(hooksFile(scope), config)) {
    problems.push({ message: "Codex does not trust our hooks yet.", fix: TRUST_HOOKS });
  }
  return problems;
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files: (scope) => [
    jsonFile(hooksFile(scope), "hooks", hooksPart("codex", EVENTS, TIMEOUT_SECONDS)),
    configFile(path.join(folder(scope), "config.toml"), {
      ...mcpCommand(scope),
      env_vars: PASSED_ON,
    }),
  ],
  trustPrompts: ({ project }) => (project === null ? [TRUST_HOOKS] : [TRUST_FOLDER, TRUST_HOOKS]),
  distrust,
};
