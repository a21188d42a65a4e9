import path from "node:path";
import type { AgentSettings, Scope } from "../settings/agent-settings.ts";
import { mcpCommand, OUR_NAME } from "../settings/commands.ts";
import { jsonFile, serverPart } from "../settings/json-file.ts";
import { valueAt } from "../settings/json-text.ts";
import { pluginFile } from "../settings/own-file.ts";
import { withSettings } from "../settings/saved-text.ts";
import { isWithin } from "../settings/within.ts";
import { agentFolder } from "./folders.ts";

export const EXTENSION = "packages/agents/src/pi/extension.js";

const FOLDER = ".pi";
const TRUST_FOLDER = 'Start `pi` in the top folder of the repository, and choose "Trust" when it asks.';

function folder({ project, userHome, env }: Scope): string {
  return project === null ? agentFolder(userHome, env) : path.join(project, FOLDER);
}

/** The decision for the nearest folder counts. A user's own extensions need none. */
function isTrusted({ project, userHome, env }: Scope, cwd: string): boolean {
  if (project === null) return true;
  const read = (name: string, ...keys: string[]) =>
    withSettings(path.join(agentFolder(userHome, env), name), (text) => valueAt(text, keys));
  const [nearest] = Object.entries(read("trust.json") ?? {})
    .filter(([place, decision]) => decision !== null && isWithin(place, cwd))
    .sort(([one], [other]) => other.length - one.length);
  return nearest ? nearest[1] === true : read("settings.json", "defaultProjectTrust") === "always";
}

export const settings: AgentSettings = {
  folder,
  readsSharedSkills: true,
  files(scope) {
    // By default a server's tools can only be called from a script.
    const server = serverPart("mcpServers", { ...mcpCommand(scope), exposure: "direct" });
    return [
      pluginFile(path.join(folder(scope), "extensions", `${OUR_NAME}.js`), EXTENSION),
      jsonFile(path.join(folder(scope), "mcp.json"), "mcp", server),
    ];
  },
  trustPrompts: ({ project }) => (project === null ? [] : [TRUST_FOLDER]),
  distrust: (scope, cwd) =>
    isTrusted(scope, cwd) ? [] : [{ message: "pi does not trust this folder yet.", fix: TRUST_FOLDER }],
};
