import { ContinuityError } from "@agent-continuity/core/errors";
import type { Ability, Agent, AgentWith } from "./agent.ts";
import { agents } from "./list.ts";

export { agents };

const LACKS: Record<Ability, (title: string) => string> = {
  transcripts: (title) => `We cannot read the transcripts of ${title}.`,
  hooks: (title) => `${title} has no hooks that we can use.`,
  settings: (title) => `${title} has no settings that we can add to.`,
  launcher: (title) => `We cannot start ${title} with a packet.`,
  stream: (title) => `${title} prints no stream that we can read.`,
};

export function findAgent(nameOrAlias: string): Agent | undefined {
  const name = nameOrAlias.trim().toLowerCase();
  return agents.find((agent) => agent.name === name || agent.aliases.includes(name));
}

/** The name that a run or a lease goes by: a known agent's own, or else the one given. */
export function recordedName(name: string): string {
  return findAgent(name)?.name ?? name;
}

/** The agent in whose shell this command runs, if any. */
export function agentAround(env: NodeJS.ProcessEnv): string | undefined {
  return agents.find(({ shellVariable }) => shellVariable !== undefined && env[shellVariable])?.name;
}

/** Whether a hook that was set up for `owner` is being run by some other agent. */
export function isBorrowedHook(owner: Agent, env: NodeJS.ProcessEnv): boolean {
  const runners = agents.filter(({ hookVariable }) => hookVariable !== undefined && env[hookVariable]);
  return runners.length > 0 && !runners.includes(owner);
}

export function agentsWith<A extends Ability>(ability: A): AgentWith<A>[] {
  return agents.filter((agent) => has(agent, ability));
}

/** For help and hints: "a, b or c". */
export function namesWith(ability: Ability): string {
  const names = agentsWith(ability).map(({ name }) => name);
  return names.join(", ").replace(/, (?=[^,]*$)/, " or ");
}

/** The agent that a user named, for a command that needs `ability`. */
export function requireAgent<A extends Ability>(nameOrAlias: string, ability: A): AgentWith<A> {
  const agent = findAgent(nameOrAlias);
  if (agent && has(agent, ability)) return agent;
  const message = agent ? LACKS[ability](agent.title) : `${JSON.stringify(nameOrAlias)} is not an agent that we know.`;
  throw new ContinuityError("invalid_input", message, { hint: `Use ${namesWith(ability)}.` });
}

function has<A extends Ability>(agent: Agent, ability: A): agent is AgentWith<A> {
  return agent[ability] !== undefined;
}
