import {
  type AgentHooks,
  contextReply,
  commandCall,
  commandPayload,
  type HookCall,
  subagentCall,
  usualCall,
} from "../hook-payload.ts";
import { INTERRUPTED } from "../tools/stop.ts";

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "systemMessage" };

function read(input: unknown): HookCall {
  const payload = commandPayload(input);
  if (payload.agent_id !== undefined) return subagentCall(payload);
  if (payload.hook_event_name === "Interrupt") return { ...commandCall(payload, "turn_ended"), ending: INTERRUPTED };
  return usualCall(payload);
}
