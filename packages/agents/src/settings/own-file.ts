// Files among an agent's settings that hold nothing but our part.
import { readFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import type { SettingsFile } from "./agent-settings.ts";
import { OUR_NAME, STAND_IN } from "./commands.ts";

interface OwnText {
  isOurs: (text: string) => boolean;
  content: () => string;
}

export function ownFile(file: string, holds: SettingsFile["holds"], { isOurs, content }: OwnText): SettingsFile {
  return {
    path: file,
    holds,
    has: isOurs,
    add(text) {
      if (text === "" || isOurs(text)) return content();
      throw new ContinuityError("conflict", `${file} has our name, but is not ours.`, { hint: "Rename it." });
    },
    remove: (text) => (isOurs(text) ? "" : text),
  };
}

/** A copy of the script at `source`, a path in our package, for an agent whose hooks run in its own process. */
export function pluginFile(file: string, source: string): SettingsFile {
  return ownFile(file, "plugin", {
    isOurs: (text) => text.startsWith(`// ${OUR_NAME}:`),
    content: () => readFileSync(installedPath(source), "utf8"),
  });
}

export function standInFile(project: string): SettingsFile {
  return ownFile(path.join(project, STAND_IN), "stand-in", {
    isOurs: (text) => text.includes("# A stand-in MCP server."),
    content: () => readFileSync(installedPath("packages/agents/src/settings/idle-mcp.sh"), "utf8"),
  });
}
