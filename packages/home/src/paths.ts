import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/** The home folder's absolute path: `--home`, else the environment's, else the default. */
export function resolveHome(given?: string, env: NodeJS.ProcessEnv = process.env): string {
  return path.resolve(given || env.AGENT_CONTINUITY_HOME || path.join(homedir(), ".agents/data/agent-continuity"));
}

/** The home folder, or a folder inside it, made if it is missing. File permissions are its only access control. */
export function privateFolder(home: string, ...names: string[]): string {
  const folder = path.join(home, ...names);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
