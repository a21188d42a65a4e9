import type { VNode } from "preact";

/** Filled in by the build, from the list of agents. */
declare const LISTED_AGENTS: readonly { name: string; title: string; canContinue: boolean }[];

export function agentNames(): string[] {
  return LISTED_AGENTS.map(({ name }) => name);
}

/** The agents that `continue` can start. */
export function startableAgents(): string[] {
  return LISTED_AGENTS.filter(({ canContinue }) => canContinue).map(({ name }) => name);
}

/** A name that is not in the list is shown as it is. */
export function agentTitle(agent: string): string {
  return LISTED_AGENTS.find(({ name }) => name === agent)?.title ?? agent;
}

/** Anything with a `data-agent` takes that agent's colour. */
export function Agent({ agent, user }: { agent: string; user?: string | null }): VNode {
  return (
    <span class="agent" data-agent={agent}>
      <bdi>{agentTitle(agent)}</bdi>
      {user && <bdi class="muted">{user}</bdi>}
    </span>
  );
}
