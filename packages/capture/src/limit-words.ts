// How a usage limit is told to people. A hook loads this, so it stays small.
import { continueCommand } from "@agent-continuity/core/session/continue-command";

/** In local time, as "14:05" today and as "Fri 1 Jan, 14:05" on another day. */
export function clockTime(atMs: number): string {
  const time = new Date(atMs);
  const clock = time.toTimeString().slice(0, 5);
  const [weekday, month, day] = time.toDateString().split(" ");
  return time.toDateString() === new Date().toDateString() ? clock : `${weekday} ${Number(day)} ${month}, ${clock}`;
}

/** Ends a sentence about a limit. Empty where the agent did not say when it resets. */
export function resetClause(resetsAt: string | null | undefined): string {
  if (!resetsAt) return "";
  const atMs = Date.parse(resetsAt);
  return atMs > Date.now() ? `, which resets at ${clockTime(atMs)}` : ", which has reset since";
}

export function limitSentence(agentTitle: string, resetsAt: string | null | undefined): string {
  return `${agentTitle} was stopped by its usage limit${resetClause(resetsAt)}.`;
}

export function limitAdvice(agentTitle: string, resetsAt: string | null | undefined, sessionId: string): string {
  return `${limitSentence(agentTitle, resetsAt)} To carry on with another agent: ${continueCommand(sessionId)}`;
}
