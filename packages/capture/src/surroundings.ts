import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { AgentWith } from "@agent-continuity/agents/agent";
import type { Scope } from "@agent-continuity/agents/settings/agent-settings";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import { isOnPath } from "./on-path.ts";

/** Where a command runs. `home` is our home folder, not the user's. */
export interface Surroundings {
  home: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function scopeOf({ cwd, env }: Surroundings, global: boolean): Scope {
  const userHome = env.HOME || homedir();
  if (global) return { project: null, userHome, env };
  const tree = findWorkTree(cwd);
  const isLinked = tree !== null && tree.gitDir !== tree.commonDir && path.basename(tree.commonDir) === ".git";
  const mainTree = isLinked ? path.dirname(tree.commonDir) : undefined;
  return { project: tree?.root ?? realPath(cwd), mainTree, userHome, env };
}

/** An agent that runs inside an editor is not on PATH, but has its folder. */
export async function isInstalled(agent: AgentWith<"settings">, around: Surroundings): Promise<boolean> {
  if (isOnPath(agent.executable, around.env)) return true;
  return existsSync((await agent.settings()).folder(scopeOf(around, true)));
}
