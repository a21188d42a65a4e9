// What `continue` and `start` share: the options that say which agents run and how, and what is said as they do.
import { namesWith, requireAgent } from "@agent-continuity/agents/agents";
import type { CarryOnRequest, Onlooker } from "@agent-continuity/capture/handoff/failover/failover";
import { installedOf, type Startable } from "@agent-continuity/capture/handoff/failover/line-up";
import type { Continuation } from "@agent-continuity/capture/handoff/continuation";
import { isPaused, readConsent } from "@agent-continuity/capture/ingest/consent";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Values } from "../../command.ts";
import type { Context } from "../../context.ts";
import { afterDashes, flag, type Parameter } from "../../parameters.ts";
import { appliedLines, placeLabel, sessionLabel } from "./sentences.ts";
import { countDown, hasPerson, saveTerminal } from "./terminal.ts";

const agentList: Parameter<Startable[] | undefined> = {
  kind: "option",
  placeholder: "AGENT[,AGENT…]",
  help: `${namesWith("launcher")}. With several, a usage limit moves the task to the next. A terminal offers a choice`,
  read(typed, context) {
    if (typed.length === 0 && hasPerson(context)) return undefined;
    const names = typed.flatMap((list) => list.split(",")).filter((name) => name.trim() !== "");
    if (names.length > 0) return [...new Set(names.map((name) => requireAgent(name, "launcher")))];
    throw new ContinuityError("invalid_input", "--with AGENT is missing.", { hint: `Use ${namesWith("launcher")}.` });
  },
};

export const agentParameters = {
  with: agentList,
  headless: flag("Run each agent in its own headless form"),
  wait: flag("When every agent is at its limit, wait for the first reset"),
};

export const agentArgs: Parameter<string[]> = afterDashes("ARGUMENT", "For the agent, if there is only one");

type Given = Omit<Values<typeof agentParameters>, "with"> & { agentArgs: string[]; dryRun?: boolean };
export type AgentChoice = Pick<CarryOnRequest, "agents" | "agentArgs" | "headless" | "wait" | "endsAtLimit">;

/** Refuses what cannot run, before anything is recorded or made. */
export function agentChoice(named: Startable[], given: Given, context: Context): AgentChoice {
  const { headless, wait, agentArgs: args } = given;
  if (named.length > 1 && args.length > 0) {
    throw new ContinuityError("invalid_input", "The arguments after -- cannot be for several agents.", {
      hint: "Give each its own: agent-continuity config set agents.NAME.args --value '…'",
    });
  }
  const endsAtLimit = named.length > 1 || wait;
  if (endsAtLimit) assertRecording(context);
  const agents = given.dryRun && !endsAtLimit ? named : installedOf(named, (message) => context.warn(message));
  return { agents: agents as AgentChoice["agents"], agentArgs: args, headless, wait, endsAtLimit };
}

export function assertRecording({ home }: Context): void {
  if (!isPaused(readConsent(home))) return;
  throw new ContinuityError(
    "conflict",
    "Capture is paused, so there would be no record for the next agent to go on from.",
    {
      hint: "Run: agent-continuity capture resume",
    },
  );
}

export function onlookerOf(context: Context, { headless, endsAtLimit }: AgentChoice): Onlooker {
  const hasScreen = endsAtLimit && !headless;
  return {
    warn: (message) => context.warn(message),
    announce: (plan) => announcement(plan, false).forEach((line) => context.warn(line)),
    restoreTerminal: hasScreen ? saveTerminal() : () => {},
    countDown:
      hasScreen && hasPerson(context) ? (stopped, signal) => countDown(context, stopped.title, signal) : undefined,
  };
}

export function announcement(plan: Continuation, dryRun: boolean): string[] {
  const where = plan.place ? ` in ${placeLabel(plan.place)}` : "";
  const verb = plan.text === undefined ? "Continuing" : "Starting";
  return [
    `${dryRun ? "Would continue" : verb} ${sessionLabel(plan)} with ${plan.agent.title}${where}.`,
    ...appliedLines(plan.applied, dryRun),
  ];
}
