// Which agents this machine can start, and which it knows to be at a limit.
import type { Agent, AgentWith } from "@agent-continuity/agents/agent";
import { ContinuityError } from "@agent-continuity/core/errors";
import { allConversations, type Conversation } from "../../ingest/conversations.ts";
import { limitOf } from "../../ingest/limit.ts";
import { isOnPath } from "../../on-path.ts";
import { GUESSED_REST_MS, AgentOrder } from "./agent-order.ts";

export type Startable = AgentWith<"launcher">;

export function isInstalled({ executable }: Agent): boolean {
  return isOnPath(executable, process.env);
}

/** Passes over those that are not installed, and fails if none is. */
export function installedOf(agents: Startable[], warn: (message: string) => void): Startable[] {
  const absence = ({ title, executable }: Agent) =>
    `${title} is not installed: there is no ${executable} on your PATH.`;
  const missing = agents.filter((agent) => !isInstalled(agent));
  if (missing.length === agents.length) {
    throw new ContinuityError("not_found", missing.map(absence).join(" "), {
      hint: `Install ${agents.length > 1 ? "one" : "it"}, or choose another agent with --with.`,
    });
  }
  for (const agent of missing) warn(`${absence(agent)} It is passed over.`);
  return agents.filter(isInstalled);
}

/** By agent: the limit that its latest conversation on this machine met, in any task, unless that is over. */
export function knownLimits(home: string): Map<string, { resetsAt: string | undefined }> {
  const lastTurnMs = ({ progress }: Conversation) => progress?.turns.at(-1)?.toMs ?? 0;
  // A subagent's record has no link, and its ending is not the account's.
  const inOrder = allConversations(home, '"link"').toSorted((a, b) => lastTurnMs(a) - lastTurnMs(b));
  const latest = new Map(inOrder.map((conversation) => [conversation.agent, conversation]));
  return new Map(
    [...latest].flatMap(([agent, conversation]) => {
      const limit = limitOf(conversation);
      const endsAtMs = limit?.resetsAt ? Date.parse(limit.resetsAt) : lastTurnMs(conversation) + GUESSED_REST_MS;
      return limit && endsAtMs > Date.now() ? [[agent, limit]] : [];
    }),
  );
}

/** An agent that met a limit a short while ago, and did not say until when, is tried after the others. */
export function orderOf(home: string, agents: Startable[]): AgentOrder<Startable> {
  const limits = knownLimits(home);
  const known = agents.map((agent) => {
    const limit = limits.get(agent.name);
    return { agent, resetsAt: limit?.resetsAt, isInDoubt: limit !== undefined && limit.resetsAt === undefined };
  });
  return new AgentOrder(known.toSorted((a, b) => Number(a.isInDoubt) - Number(b.isInDoubt)));
}
