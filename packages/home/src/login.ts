import { statSync } from "node:fs";
import { readConfig } from "./config.ts";
import { repositoryKey } from "./config-repository.ts";
import { credentialsPath } from "./credentials.ts";

export interface Login {
  scope: "repository" | "global";
  /** Epoch milliseconds. */
  sinceMs: number;
}

/** The login to `server` that holds in a folder. There is none where only an option or the environment names it. */
export function loginAt(home: string, cwd: string, server: string): Login | undefined {
  const config = readConfig(home);
  const own = config.repositories[repositoryKey(cwd) ?? ""];
  const binding = [own, config].find((one) => one?.server === server);
  if (!binding) return undefined;
  // A login of format version 1 has no time, but is no later than the last token that was saved.
  const sinceMs =
    Date.parse(binding.since ?? "") ||
    (statSync(credentialsPath(home), { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
  return { scope: binding === own ? "repository" : "global", sinceMs };
}
