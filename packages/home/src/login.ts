import { statSync } from "node:fs";
import { readConfig } from "./config.ts";
import { repositoryKey } from "./work-tree.ts";
import { credentialsPath } from "./credentials.ts";

export interface Login {
  /** A repository's login is filed under its path, where another clone may stand by now. */
  scope: "repository" | "former clone" | "global";
  /** Epoch milliseconds. */
  sinceMs: number;
}

/** The login to `server` that holds in a folder. There is none where only an option or the environment names it. */
export function loginAt(home: string, cwd: string, server: string): Login | undefined {
  const config = readConfig(home);
  const key = repositoryKey(cwd) ?? "";
  const own = config.repositories[key];
  const binding = [own, config].find((one) => one?.server === server);
  if (!binding) return undefined;
  // A login of format version 1 has no time, but is no later than the last token that was saved.
  const sinceMs =
    Date.parse(binding.since ?? "") ||
    (statSync(credentialsPath(home), { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
  if (binding !== own) return { scope: "global", sinceMs };
  return { scope: wasMadeAfter(key, sinceMs) ? "former clone" : "repository", sinceMs };
}

function wasMadeAfter(folder: string, atMs: number): boolean {
  const stats = statSync(folder, { throwIfNoEntry: false });
  // A file system that keeps no time of birth gives 0, or that of the last change.
  return stats !== undefined && stats.birthtimeMs > atMs && stats.birthtimeMs !== stats.ctimeMs;
}
