import {
  commandCall,
  type CommandPayload,
  commandPayload,
  type HookCall,
  sessionStartCall,
  subagentStopCall,
  textAt,
} from "../hook-payload.ts";
import { endingOnError } from "../tools/stop.ts";

export function readClaudeHook(input: unknown): HookCall | null {
  const payload = commandPayload(input);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload);
    case "UserPromptSubmit":
      return isTaskNotification(payload) ? commandCall(payload, "worked") : commandCall(payload, "prompted", true);
    case "PostToolUse":
      // A subagent's tool calls come under its parent's id, and must not take the context that waits for the parent.
      return commandCall(payload, "worked", payload.agent_id === undefined);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "StopFailure":
      return { ...commandCall(payload, "turn_ended"), ending: endingOnError("", payload.error) };
    case "SubagentStop":
      // Compaction runs as a subagent with no type.
      return payload.agent_type === "" ? null : subagentStopCall(payload);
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
