// What `continue` and `start` ask a person who has left something open.
import { agentsWith, findAgent, namesWith } from "@agent-continuity/agents/agents";
import type { AskWhich } from "@agent-continuity/capture/handoff/choose-task";
import { isInstalled, knownLimits, type Startable } from "@agent-continuity/capture/handoff/failover/line-up";
import { resetClause } from "@agent-continuity/capture/limit-words";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Context } from "../../context.ts";
import { shortId } from "../../views/session.ts";
import { clip } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";
import { ask } from "./terminal.ts";

export function askWhichTask(context: Context): AskWhich {
  return (choices) => {
    context.warn(`${choices.length} tasks are waiting here:`);
    for (const [index, { session, reason }] of choices.entries()) {
      const facts = [session.agent, relativeTime(session.updated_at), reason].filter(Boolean).join(", ");
      context.warn(`  ${index + 1}  ${shortId(session.session_id)} "${clip(session.title, 60)}" (${facts})`);
    }
    return ask("Which one? [1] ", (answer) => choices[Number(answer || 1) - 1]);
  };
}

export async function askWhichAgents(context: Context): Promise<Startable[]> {
  const agents = agentsWith("launcher").filter(isInstalled);
  if (agents.length === 0) {
    throw new ContinuityError("not_found", "No agent is on your PATH.", { hint: `Install ${namesWith("launcher")}.` });
  }
  const known = knownLimits(context.home);
  const limits = agents.map(({ name }) => known.get(name));
  for (const [index, { title }] of agents.entries()) {
    const limit = limits[index];
    context.warn(`  ${index + 1}  ${title}${limit ? ` (at its usage limit${resetClause(limit.resetsAt)})` : ""}`);
  }
  const firstFree = String(Math.max(0, limits.indexOf(undefined)) + 1);
  return ask(
    `Which agent? With several, such as 1,2, a usage limit moves on to the next. [${firstFree}] `,
    (answer) => {
      const words = (answer || firstFree).split(/[\s,]+/).filter(Boolean);
      const chosen = words.flatMap(
        (word) => agents[Number(word) - 1] ?? agents.find((one) => one === findAgent(word)) ?? [],
      );
      return chosen.length > 0 && chosen.length === words.length ? [...new Set(chosen)] : undefined;
    },
  );
}

export function askForTask(): Promise<string> {
  return ask("What is the task? ", (answer) => answer || undefined);
}
