import type { Context } from "./context.ts";

/** Marks a write as an agent's, when the agent of a captured conversation runs the command. */
export async function writerOf({ home, env }: Context): Promise<{ by?: "agent" }> {
  const { isRunByAgent } = await import("@agent-continuity/capture/live/own-conversation");
  return isRunByAgent(home, env) ? { by: "agent" } : {};
}
