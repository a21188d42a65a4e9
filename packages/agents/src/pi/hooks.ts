// Reads what extension.js sends, which has the shape of a command hook's payload and the names of pi's events.
import {
  type AgentHooks,
  commandCall,
  commandPayload,
  contextReply,
  type HookCall,
  sessionStartCall,
} from "../hook-payload.ts";

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "notice" };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  switch (payload.hook_event_name) {
    case "session_start":
      // Nobody waits for this hook, so that pi opens at once. The first prompt takes the context.
      return { ...sessionStartCall(payload), contextEvent: null };
    case "before_agent_start":
      return commandCall(payload, "prompted", true);
    case "session_compact":
      return commandCall(payload, "compacted", true);
    case "agent_settled":
      return commandCall(payload, "turn_ended");
    case "session_shutdown":
      return commandCall(payload, "closed");
    default:
      return commandCall(payload, "worked");
  }
}
