import {
  type AgentHooks,
  contextReply,
  commandCall,
  commandPayload,
  type HookCall,
  sessionStartCall,
  subagentCall,
} from "../hook-payload.ts";
import { INTERRUPTED } from "../tools/stop.ts";

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "systemMessage" };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  if (payload.agent_id !== undefined) return subagentCall(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload);
    case "UserPromptSubmit":
      return commandCall(payload, "prompted", true);
    case "PostToolUse":
      return commandCall(payload, "worked", true);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "Interrupt":
      return { ...commandCall(payload, "turn_ended"), ending: INTERRUPTED };
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      return commandCall(payload, "worked");
  }
}
