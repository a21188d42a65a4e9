// When an agent was at work. A file that changed at any other time is none of its doing.
import type { Step } from "@agent-continuity/agents/transcript/format";
import { listBookmarks } from "./bookmarks.ts";

/** From a prompt to the last record before the next one, in epoch milliseconds. */
export interface Turn {
  fromMs: number;
  toMs: number;
}

const MAX_TURNS = 500;

export function turnsAfter(steps: readonly Step[], before: readonly Turn[]): Turn[] {
  const turns = before.map((turn) => ({ ...turn }));
  for (const step of steps) {
    if (step.at === undefined) continue;
    const atMs = Date.parse(step.at);
    const last = turns.at(-1);
    const isPrompt =
      "fact" in step ? step.fact.type === "message.user" && !step.fact.occasion && !step.delegated : true;
    if (last === undefined || isPrompt) turns.push({ fromMs: atMs, toMs: atMs });
    else last.toMs = Math.max(last.toMs, atMs);
  }
  return turns.slice(-MAX_TURNS);
}

/** The recorded turns of a session's conversations on this machine. */
export function turnsOf(home: string, sessionId: string): Turn[] {
  return listBookmarks(home).flatMap(({ session_id, turns = [] }) => (session_id === sessionId ? turns : []));
}
