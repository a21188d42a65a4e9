// The agent to start next, and what happens when every one is at its limit.
import { setTimeout as sleep } from "node:timers/promises";
import { ContinuityError } from "@agent-continuity/core/errors";
import { clockTime } from "../../limit-words.ts";
import type { Startable } from "./line-up.ts";
import type { AgentOrder, NamedAgent } from "./agent-order.ts";

/** A timer stands still while a laptop sleeps, so a long wait looks at the clock this often. */
const LONGEST_NAP_MS = 30_000;

/** With `wait`, it may not be ready yet. `again` is the command that carries on, for a task that has begun. */
export function nextAgent(order: AgentOrder<Startable>, wait: boolean, again?: string): NamedAgent<Startable> {
  const named = order.next(Date.now());
  if (named && (wait || named.readyAtMs <= Date.now())) return named;
  const limits = order.namedAgents
    .map(({ agent, resetsAt }) => (resetsAt ? `${agent.title} until ${clockTime(Date.parse(resetsAt))}` : agent.title))
    .join("; ");
  const waiting = again ? `To carry on at the first reset: ${again}` : "Add --wait to start at the first reset.";
  throw new ContinuityError("rate_limited", `Every agent is at its usage limit: ${limits}.`, {
    hint: named
      ? `An agent that is named alone is started whatever its limit. ${waiting}`
      : `Each was tried several times in vain. To try again: ${again}`,
  });
}

export async function waitFor(
  { agent, readyAtMs }: NamedAgent<Startable>,
  warn: (message: string) => void,
  signal?: AbortSignal,
): Promise<void> {
  if (readyAtMs > Date.now())
    warn(`Every agent is at its limit. Waiting until ${clockTime(readyAtMs)} to start ${agent.title}.`);
  while (Date.now() < readyAtMs && !signal?.aborted) {
    await sleep(Math.min(readyAtMs - Date.now(), LONGEST_NAP_MS), undefined, { signal }).catch(() => undefined);
  }
}
