import { projectAt } from "@agent-continuity/client/project";
import { chooseSession, findCandidates } from "@agent-continuity/client/choose-session";
import { ContinuityError } from "@agent-continuity/core/errors";
import { repositoryKey } from "@agent-continuity/home/config-repository";
import type { Context } from "./context.ts";

export interface SessionChoice {
  sessionId: string;
  /** Says which session was chosen and why. A packet carries it, so that its budget holds. */
  notice?: string;
}

/** The session that was named, or else the one that the caller most likely means in this repository. */
export async function sessionOrChosen(named: string | undefined, context: Context): Promise<SessionChoice> {
  if (named !== undefined) return { sessionId: named };
  const { home, cwd } = context;
  if (repositoryKey(cwd) === null) {
    throw new ContinuityError("invalid_input", "Outside a repository, SESS cannot be left out.", {
      hint: "See `agent-continuity list`.",
    });
  }
  const candidates = await findCandidates(context.client, projectAt(home, cwd));
  const { session, reason } = chooseSession(candidates);
  const among = candidates.length > 1 ? ` from ${candidates.length}` : "";
  return { sessionId: session.session_id, notice: `Chose this session${among}: ${reason}.` };
}
