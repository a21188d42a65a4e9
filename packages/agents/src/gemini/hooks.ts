import { type AgentHooks, contextReply, commandCall, commandPayload, type HookCall } from "../hook-payload.ts";

export const hooks: AgentHooks = { read, reply: contextReply, compactsSilently: true, noticeField: "systemMessage" };

function read(input: unknown): HookCall | null {
  const payload = commandPayload(input);
  switch (payload.hook_event_name) {
    case "SessionStart":
      // On resume the path names a stub that is about to go. Context given here is put in front of a headless prompt,
      // which makes a later resume drop that prompt, so it waits for BeforeAgent.
      return payload.source === "resume" ? null : commandCall(payload, "started");
    case "BeforeAgent":
      return commandCall(payload, "prompted", true);
    case "AfterAgent":
      return commandCall(payload, "turn_ended");
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      // Tool events do not say whether a subagent made them, so they take no context.
      return commandCall(payload, "worked");
  }
}
