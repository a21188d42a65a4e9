import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import type { AgentSettings, Scope, SettingsFile } from "../settings/agent-settings.ts";
import { mcpCommand, OUR_NAME } from "../settings/commands.ts";
import { jsonFile, serverPart } from "../settings/json-file.ts";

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

function pluginFile(file: string): SettingsFile {
  const isOurs = (text: string) => text.startsWith(`// ${OUR_NAME}:`);
  return {
    path: file,
    holds: "plugin",
    has: isOurs,
    add(text) {
      if (text === "" || isOurs(text))
        return readFileSync(installedPath("packages/agents/src/opencode/plugin.js"), "utf8");
      throw new ContinuityError("conflict", `${file} is another plugin with our name.`, { hint: "Rename it." });
    },
    remove: (text) => (isOurs(text) ? "" : text),
  };
}

export const settings: AgentSettings = {
  folder,
  files(scope) {
    const { command, args } = mcpCommand(scope.project && FOLDER);
    return [
      pluginFile(path.join(folder(scope), "plugins", `${OUR_NAME}.js`)),
      jsonFile(configFile(scope), "mcp", serverPart("mcp", { type: "local", command: [command, ...args] })),
    ];
  },
  trustPrompts: () => [],
  distrust: () => [],
};
