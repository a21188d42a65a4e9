import { readFileSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import type { SettingsFile } from "./agent-settings.ts";
import { OUR_NAME } from "./commands.ts";

/** A copy of the script at `source`, a path in our package, for an agent whose hooks run in its own process. */
export function pluginFile(file: string, source: string): SettingsFile {
  const isOurs = (text: string) => text.startsWith(`// ${OUR_NAME}:`);
  return {
    path: file,
    holds: "plugin",
    has: isOurs,
    add(text) {
      if (text === "" || isOurs(text)) return readFileSync(installedPath(source), "utf8");
      throw new ContinuityError("conflict", `${file} is another plugin with our name.`, { hint: "Rename it." });
    },
    remove: (text) => (isOurs(text) ? "" : text),
  };
}
