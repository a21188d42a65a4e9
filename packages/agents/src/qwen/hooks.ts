import {
  type AgentHooks,
  commandCall,
  commandPayload,
  contextReply,
  type HookCall,
  sessionStartCall,
  subagentCall,
  textAt,
} from "../hook-payload.ts";
import { endingOnError } from "../tools/stop.ts";

/** It shows the person a hook's message only after a turn that went well, so a notice of a limit would be lost. */
export const hooks: AgentHooks = { read, reply: contextReply };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  if (payload.agent_id !== undefined) return subagentCall(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload.source === "branch" ? { ...payload, source: "fork" } : payload);
    case "UserPromptSubmit":
      // It fires again after each round of tools, with no prompt.
      return commandCall(payload, textAt(payload, "prompt") === null ? "worked" : "prompted", true);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "StopFailure": {
      const ending = endingOnError(textAt(payload, "error_details") ?? "", payload.error);
      return { ...commandCall(payload, "turn_ended"), ending };
    }
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      return commandCall(payload, "worked");
  }
}
