import { type AgentHooks, commandCall, commandPayload, type HookCall, sessionStartCall } from "../hook-payload.ts";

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
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload);
    case "UserPromptSubmit":
      return commandCall(payload, "prompted", true);
    case "PostToolUse":
      return commandCall(payload, "worked", true);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      // ErrorOccurred looks the same whether or not a retry follows, so only the transcript shows a limit.
      return commandCall(payload, "worked");
  }
}
