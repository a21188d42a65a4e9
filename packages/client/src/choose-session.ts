import { ContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { Client } from "./client.ts";

export type Candidate = Pick<SessionView, "session_id" | "title" | "agent" | "stop_reason" | "handoff" | "updated_at">;

export interface Choice<C> {
  session: C;
  /** Completes "Chose this session: …". */
  reason: string;
}

/** A stop or a handoff is "just now" for this long before the latest activity in the project. */
export const JUST_NOW_MS = 6 * 3_600_000;
/** Two sessions that stopped within this of each other were running side by side. */
const SIDE_BY_SIDE_MS = 10 * 60_000;
/** Among tasks that were active within this of the latest, where the user stands says more than which came last. */
const IN_HAND_MS = 3_600_000;

/** The project's sessions that the caller owns or was handed. Completed ones count only if there is no other. */
export async function findCandidates(client: Client, project: string): Promise<SessionView[]> {
  const { sessions } = await client.listSessions({ project, mine: true });
  const active = sessions.filter(({ status }) => status === "active");
  return active.length > 0 ? active : sessions;
}

/** The session that a limit has just stopped or that was just handed over, else the latest. It refuses to guess among equals. */
export function chooseSession<C extends Candidate>(candidates: C[], nearness?: (candidate: C) => number): Choice<C> {
  const [choice, ...others] = likeliestSessions(candidates, nearness);
  if (others.length > 0) throw unclear([choice, ...others]);
  return choice;
}

/** What `chooseSession` gives, or all the equals, for a caller that can ask the user. */
export function likeliestSessions<C extends Candidate>(
  candidates: C[],
  nearness: (candidate: C) => number = () => 0,
): [Choice<C>, ...Choice<C>[]] {
  const byRecency = candidates.toSorted((a, b) => timeOf(b) - timeOf(a));
  const [latest] = byRecency;
  if (!latest) {
    throw new ContinuityError("not_found", "You have no session in this project.", {
      hint: "Name one from `agent-continuity list`, or bring one in with `agent-continuity import --from AGENT`.",
    });
  }
  const waiting = byRecency.filter((session) => waitReason(session) && timeOf(latest) - timeOf(session) < JUST_NOW_MS);
  const recent = byRecency.filter((session) => timeOf(latest) - timeOf(session) < IN_HAND_MS);
  const [session = latest] = waiting.length > 0 ? waiting : recent.toSorted((a, b) => nearness(b) - nearness(a));
  const rivals = waiting.filter((other) => timeOf(session) - timeOf(other) < SIDE_BY_SIDE_MS);
  const asChoice = (one: C): Choice<C> => ({
    session: one,
    reason:
      waitReason(one) ??
      (one === latest ? "it is the latest here" : "it is the latest in this folder and on this git branch"),
  });
  return [asChoice(session), ...rivals.slice(1).map(asChoice)];
}

export function timeOf({ updated_at }: Candidate): number {
  return Date.parse(updated_at);
}

function waitReason({ handoff, stop_reason }: Candidate): string | undefined {
  if (handoff) return "it was handed over";
  if (stop_reason === "usage_limit") return "a usage limit stopped it";
  return stop_reason === "context_full" ? "a full context stopped it" : undefined;
}

function unclear(rivals: Choice<Candidate>[]): ContinuityError {
  const listed = rivals.map(
    ({ session, reason }) => `${session.session_id} ${JSON.stringify(session.title.slice(0, 60))} (${reason})`,
  );
  return new ContinuityError("invalid_input", `${rivals.length} sessions are waiting here: ${listed.join("; ")}.`, {
    hint: "Name the one that you mean.",
  });
}
