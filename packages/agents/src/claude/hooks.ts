import {
  type AgentHooks,
  contextReply,
  commandCall,
  type CommandPayload,
  commandPayload,
  type HookCall,
  sessionStartCall,
  subagentCall,
  textAt,
} from "../hook-payload.ts";
import { endingOnError } from "../tools/stop.ts";

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "systemMessage" };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  if (payload.agent_id !== undefined) return subagentCall(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload);
    case "UserPromptSubmit":
      return isTaskNotification(payload) ? commandCall(payload, "worked") : commandCall(payload, "prompted", true);
    case "PostToolUse":
      return commandCall(payload, "worked", true);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "StopFailure":
      return { ...commandCall(payload, "turn_ended"), ending: endingOnError("", payload.error) };
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      return commandCall(payload, "worked");
  }
}

/** The end of a background task arrives as a prompt, but nobody has come back to the window. */
function isTaskNotification(payload: CommandPayload): boolean {
  return textAt(payload, "prompt")?.startsWith("<task-notification>") ?? false;
}
