import path from "node:path";
import { valueAt } from "../settings/json-text.ts";
import { withSettings } from "../settings/saved-text.ts";
import { isWithin } from "../settings/within.ts";

/** By the files in the agent's `userFolder`, where the rule for the nearest folder decides. */
export function trustsFolder(userFolder: string, cwd: string, { asksByDefault }: { asksByDefault: boolean }): boolean {
  const read = (name: string, ...keys: string[]) =>
    withSettings(path.join(userFolder, name), (text) => valueAt(text, keys));
  if ((read("settings.json", "security", "folderTrust", "enabled") ?? asksByDefault) === false) return true;
  const [nearest] = Object.entries(read("trustedFolders.json") ?? {})
    .filter(([place, rule]) => isWithin(rule === "TRUST_PARENT" ? path.dirname(place) : place, cwd))
    .sort(([one], [other]) => other.length - one.length);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}
