// When an agent was at work, and how its last turn ended. A file that changed at any other time is none of its doing.
import type { Step } from "@agent-continuity/agents/transcript/format";
import { GREETING } from "@agent-continuity/core/checkpoint/wording";
import { allConversations, type Turn } from "./conversations.ts";
import type { RunEnding } from "./imported.ts";

export type { Turn };

const MAX_TURNS = 500;

/** Adds a step's time to `turns`. After a stretch that was kept out, the turn starts afresh. */
export function noteTurn(turns: Turn[], step: Step, followsGap: boolean): void {
  if (step.at === undefined) return;
  const atMs = Date.parse(step.at);
  const last = turns.at(-1);
  const isPrompt = !("fact" in step) || (step.fact.type === "message.user" && !step.fact.occasion && !step.delegated);
  if (last && !isPrompt && !followsGap) last.toMs = Math.max(last.toMs, atMs);
  else if (turns.push({ fromMs: atMs, toMs: atMs }) > MAX_TURNS) turns.shift();
}

/** The recorded turns of a session's conversations on this machine. */
export function turnsOf(home: string, sessionId: string): Turn[] {
  return allConversations(home, sessionId).flatMap(({ progress }) =>
    progress?.session_id === sessionId ? progress.turns : [],
  );
}

/** A conversation's own steps, apart from those of the subagents that are written among them. */
export function isOnMainLine(step: Step): boolean {
  return !("fact" in step) || step.subagent === undefined;
}

export function endingAfter(step: Step, before: RunEnding | null): RunEnding | null {
  const fact = "fact" in step ? step.fact : undefined;
  // These can still arrive after their turn has ended.
  if (!isOnMainLine(step) || fact?.type === "tool.returned" || fact?.type === "usage.reported") return before;
  if (fact?.type !== "run.finished") return null;
  return { status: fact.status, stop_reason: fact.stop_reason, resets_at: fact.resets_at };
}

/** The prompt to make a title of: the first one, or if that only greets, the first that says more. */
export function promptAfter(step: Step, before: string | undefined): string | undefined {
  if (before !== undefined && !isGreeting(before)) return before;
  return "fact" in step && step.fact.type === "message.user" ? step.fact.text : before;
}

export function isGreeting(text: string): boolean {
  return GREETING.test(text.trim());
}
