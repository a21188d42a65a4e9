// Reads what plugin.js sends: `{ hook, args, cwd }`, where `args` is the part of OpenCode's that we use.
import { type AgentHooks, contextReply, type HookCall, type Moment, textAt, valueAt } from "../hook-payload.ts";

/** A retry further off than this waits for a quota, not for a busy server. */
const LONG_RETRY_MS = 120_000;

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
  return event === "session.status" ? limitCall(call, valueAt(details, "status", "next")) : call;
}

/** At a usage limit OpenCode only schedules a retry, hours ahead. Nothing else shows it. */
function limitCall(call: HookCall, retryAtMs: unknown): HookCall | null {
  if (typeof retryAtMs !== "number" || retryAtMs - Date.now() < LONG_RETRY_MS) return null;
  const resets_at = new Date(retryAtMs).toISOString();
  return { ...call, ending: { type: "run.finished", status: "partial", stop_reason: "usage_limit", resets_at } };
}
