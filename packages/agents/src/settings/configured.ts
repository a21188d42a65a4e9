// Where an agent's user has told it to keep things.
import path from "node:path";
import { valueAt } from "./json-text.ts";
import { withSettings } from "./saved-text.ts";

/** A folder as a setting or a variable gives it: absolute, under `~`, or relative to where the agent runs. */
export function configuredFolder(given: unknown, home: string, cwd: string = process.cwd()): string | undefined {
  if (typeof given !== "string" || given === "") return undefined;
  return path.resolve(
    cwd,
    given.replace(/^~(?=$|\/)/, () => home),
  );
}

/** For looking around, which broken settings must not stop. `doctor` reports those. */
export function settingIn(file: string, ...keys: string[]): unknown {
  try {
    return withSettings(file, (text) => valueAt(text, keys));
  } catch {
    return undefined;
  }
}
