import { continueCommand } from "@agent-continuity/core/session/continue-command";
import { shellWord } from "@agent-continuity/core/text/shell-word";
import type { CarryOnRequest } from "./failover.ts";

type Asked = Pick<CarryOnRequest, "agents" | "agentArgs" | "headless" | "wait">;

/** The command that takes a stopped run up again, in the way that the user asked for it. */
export function againCommand(sessionId: string, { agents, agentArgs, headless, wait }: Asked): string {
  return [
    `${continueCommand(sessionId)} --with ${agents.map(({ name }) => name).join()}`,
    ...(headless ? ["--headless"] : []),
    ...(wait ? ["--wait"] : []),
    ...(agentArgs.length > 0 ? ["--", ...agentArgs.map(shellWord)] : []),
  ].join(" ");
}
