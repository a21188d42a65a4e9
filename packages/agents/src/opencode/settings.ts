import { existsSync } from "node:fs";
import path from "node:path";
import type { AgentSettings, Scope } from "../settings/agent-settings.ts";
import { mcpCommand, OUR_NAME } from "../settings/commands.ts";
import { jsonFile, serverPart } from "../settings/json-file.ts";
import { pluginFile } from "../settings/own-file.ts";

const FOLDER = ".opencode";

function folder({ project, userHome, env }: Scope): string {
  return project === null ? globalFolder(userHome, env) : path.join(project, FOLDER);
}

export function globalFolder(userHome: string, env: NodeJS.ProcessEnv): string {
  return path.join(env.XDG_CONFIG_HOME || path.join(userHome, ".config"), "opencode");
}

function configFile(scope: Scope): string {
  const plain = path.join(scope.project ?? folder(scope), "opencode.json");
  const commented = `${plain}c`;
  return !existsSync(plain) && existsSync(commented) ? commented : plain;
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files(scope) {
    const { command, args } = mcpCommand(scope);
    return [
      pluginFile(path.join(folder(scope), "plugins", `${OUR_NAME}.js`), "packages/agents/src/opencode/plugin.js"),
      jsonFile(configFile(scope), "mcp", serverPart("mcp", { type: "local", command: [command, ...args] })),
    ];
  },
  trustPrompts: () => [],
  distrust: () => [],
};
