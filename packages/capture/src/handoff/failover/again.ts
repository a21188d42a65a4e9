import { continueCommand } from "@agent-continuity/core/session/continue-command";
import { shellWord } from "@agent-continuity/core/text/shell-word";
import type { Manner } from "../launch-of.ts";
import type { Startable } from "./line-up.ts";

interface Asked extends Pick<Manner, "agentArgs" | "headless"> {
  agents: Startable[];
  wait: boolean;
}

/** The command that takes a stopped run up again, in the way that the user asked for it. */
export function againCommand(sessionId: string, { agents, agentArgs, headless, wait }: Asked): string {
  return [
    `${continueCommand(sessionId)} --with ${agents.map(({ name }) => name).join()}`,
    ...(headless ? ["--headless"] : []),
    ...(wait ? ["--wait"] : []),
    ...(agentArgs.length > 0 ? ["--", ...agentArgs.map(shellWord)] : []),
  ].join(" ");
}
