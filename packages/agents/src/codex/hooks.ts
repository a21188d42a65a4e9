import {
  commandCall,
  commandPayload,
  type HookCall,
  sessionStartCall,
  subagentStopCall,
  textAt,
} from "../hook-payload.ts";
import { INTERRUPTED } from "../tools/stop.ts";

export function readCodexHook(input: unknown): HookCall | null {
  const payload = commandPayload(input);
  if (payload.hook_event_name === "SubagentStop") return subagentStopCall(payload);
  // A subagent's events carry its parent's session id, and its own transcript.
  const subagentId = textAt(payload, "agent_id");
  if (subagentId !== null) return { ...commandCall(payload, "worked"), conversationId: subagentId, subagent: true };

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
