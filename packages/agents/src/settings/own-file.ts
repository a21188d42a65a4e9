// Files among an agent's settings that hold nothing but our part.
import { readFileSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import type { SettingsFile } from "./agent-settings.ts";
import { OUR_NAME } from "./commands.ts";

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
