import { type AgentHooks, commandPayload, type HookCall, usualCall } from "../hook-payload.ts";

export const hooks: AgentHooks = {
  read,
  // It passes over the nested form that the other agents take.
  reply: (_event, additionalContext) => JSON.stringify({ additionalContext }),
  compactsSilently: true,
};

function read(input: unknown): HookCall | null {
  const payload = commandPayload(input);
  // A subagent's events come under an id of its own, but its work is in its parent's transcript.
  if (payload.agent_id !== undefined) return null;
  // ErrorOccurred looks the same whether or not a retry follows, so only the transcript shows a limit.
  return usualCall(payload);
}
