import {
  type AgentHooks,
  contextReply,
  commandCall,
  type CommandPayload,
  commandPayload,
  type HookCall,
  subagentCall,
  textAt,
  usualCall,
} from "../hook-payload.ts";
import { endingOnError } from "../tools/stop.ts";

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "systemMessage" };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  if (payload.agent_id !== undefined) return subagentCall(payload);
  const event = payload.hook_event_name;
  if (event === "UserPromptSubmit" && isTaskNotification(payload)) return commandCall(payload, "worked");
  if (event === "StopFailure")
    return { ...commandCall(payload, "turn_ended"), ending: endingOnError("", payload.error) };
  return usualCall(payload);
}

/** The end of a background task arrives as a prompt, but nobody has come back to the window. */
function isTaskNotification(payload: CommandPayload): boolean {
  return textAt(payload, "prompt")?.startsWith("<task-notification>") ?? false;
}
