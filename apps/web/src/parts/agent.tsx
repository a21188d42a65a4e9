import type { VNode } from "preact";

/** The agents that `continue` can start. Any other name is shown as it is, in grey. */
export const AGENT_TITLES: ReadonlyMap<string, string> = new Map([
  ["claude", "Claude Code"],
  ["codex", "Codex"],
  ["opencode", "OpenCode"],
  ["gemini", "Gemini CLI"],
]);

export function agentTitle(agent: string): string {
  return AGENT_TITLES.get(agent) ?? agent;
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
