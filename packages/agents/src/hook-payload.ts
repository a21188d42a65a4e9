// What an agent's hook says, in words that all agents share.
import type { Ending } from "./tools/stop.ts";

export type Moment = "started" | "compacted" | "prompted" | "worked" | "turn_ended" | "closed";

export interface HookCall {
  moment: Moment;
  conversationId: string;
  cwd: string;
  /** Null where the hook does not name it. */
  transcript: string | null;
  /** Set when the turn did not end by itself. */
  ending?: Ending;
  /** The event to name in a reply that adds context. Null where context would be lost, or would do harm. */
  contextEvent: string | null;
}

export interface AgentHooks {
  /** Returns null for an event that capture has no use for. */
  read(payload: unknown): HookCall | null;
  /** What the hook prints to give the model `context`. */
  reply(contextEvent: string, context: string): string;
  /** The field of a JSON reply whose text it shows to the person, and not to the model. */
  noticeField?: string;
  /** Set where no hook says that the context was compacted, and only the transcript shows it. */
  compactsSilently?: true;
}

/** The payload of a hook that is a command, as most agents send it. */
export interface CommandPayload {
  session_id: string;
  hook_event_name: string;
  cwd: string;
  [field: string]: unknown;
}

export function commandPayload(payload: unknown): CommandPayload {
  for (const name of ["session_id", "hook_event_name", "cwd"]) {
    if (textAt(payload, name) === null) throw new Error(`The hook's input has no ${name}.`);
  }
  return payload as CommandPayload;
}

export function commandCall(payload: CommandPayload, moment: Moment, takesContext = false): HookCall {
  return {
    moment,
    conversationId: payload.session_id,
    cwd: payload.cwd,
    transcript: textAt(payload, "transcript_path"),
    contextEvent: takesContext ? payload.hook_event_name : null,
  };
}

/** A conversation that is resumed or forked has its context already, and only needs watching again. */
export function sessionStartCall(payload: CommandPayload): HookCall {
  if (payload.source === "resume" || payload.source === "fork") return commandCall(payload, "worked");
  return commandCall(payload, payload.source === "compact" ? "compacted" : "started", true);
}

/** What the events mean that most agents name alike. */
export function usualCall(payload: CommandPayload): HookCall {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return sessionStartCall(payload);
    case "UserPromptSubmit":
      return commandCall(payload, "prompted", true);
    case "PostToolUse":
      return commandCall(payload, "worked", true);
    case "Stop":
      return commandCall(payload, "turn_ended");
    case "SessionEnd":
      return commandCall(payload, "closed");
    default:
      return commandCall(payload, "worked");
  }
}

/** A subagent is recorded along with its parent, whose id its events carry. It must not take the parent's context. */
export function subagentCall(payload: CommandPayload): HookCall {
  return { ...commandCall(payload, "worked"), transcript: null };
}

/** The reply that most agents take. */
export function contextReply(contextEvent: string, additionalContext: string): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName: contextEvent, additionalContext } });
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value);
}

export function textAt(value: unknown, ...keys: string[]): string | null {
  const found = valueAt(value, ...keys);
  return typeof found === "string" && found !== "" ? found : null;
}
