// Reads what plugin.js sends: `{ hook, args, cwd }`, where `args` is the part of OpenCode's that we use.
import { type AgentHooks, contextReply, type HookCall, type Moment, textAt, valueAt } from "../hook-payload.ts";
import { limitOfRetry } from "./limit.ts";

const MOMENTS = new Map<string | null, Moment>([
  ["session.created", "started"],
  ["session.compacted", "compacted"],
  ["chat.message", "prompted"],
  ["tool.execute.after", "worked"],
  ["session.idle", "turn_ended"],
  ["session.status", "turn_ended"],
]);

export const hooks: AgentHooks = { read, reply: contextReply, noticeField: "systemMessage" };

function read(payload: unknown): HookCall | null {
  const event = textAt(payload, "args", "type") ?? textAt(payload, "hook");
  if (event === null) throw new Error("The hook's input has no hook.");
  const moment = MOMENTS.get(event);
  const details = valueAt(payload, "args", "properties") ?? valueAt(payload, "args", "input");
  const conversationId = textAt(details, "sessionID");
  if (moment === undefined || conversationId === null) return null;

  const takesContext = moment === "prompted" || moment === "compacted";
  const call: HookCall = {
    moment,
    conversationId,
    cwd: textAt(payload, "cwd") ?? process.cwd(),
    transcript: null,
    contextEvent: takesContext ? event : null,
  };
  if (event !== "session.status") return call;
  const ending = limitOfRetry(valueAt(details, "status", "next"));
  return ending ? { ...call, ending } : null;
}
