import { ContinuityError } from "@agent-continuity/core/errors";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import { gemini } from "./gemini/agent.ts";
import { opencode } from "./opencode/agent.ts";

export const agents: readonly Agent[] = [claude, codex, opencode, gemini];

export function findAgent(nameOrAlias: string): Agent | undefined {
  const name = nameOrAlias.trim().toLowerCase();
  return agents.find((agent) => agent.name === name || agent.aliases.includes(name));
}

/** The name that a run or a lease goes by: a known agent's own, or else the one given. */
export function recordedName(name: string): string {
  return findAgent(name)?.name ?? name;
}

export function requireAgent(nameOrAlias: string): Agent {
  const agent = findAgent(nameOrAlias);
  if (agent) return agent;
  throw new ContinuityError("invalid_input", `${JSON.stringify(nameOrAlias)} is not an agent that we know.`, {
    hint: `Use one of: ${agents.map(({ name }) => name).join(", ")}.`,
  });
}
