import { chooseStoredTask } from "@agent-continuity/capture/handoff/stored-tasks";
import type { Context } from "./context.ts";
import { storesInView } from "./stores-in-view.ts";

export interface SessionChoice {
  sessionId: string;
  /** Says which session was chosen and why. A packet carries it, so that its budget holds. */
  notice?: string;
  /** How many sessions it was chosen from. */
  among?: number;
}

/** The session that was named, or else the one that the caller most likely means here. `context.client` then has it. */
export async function sessionOrChosen(named: string | undefined, context: Context): Promise<SessionChoice> {
  if (named !== undefined) return { sessionId: named };
  const { session, reason, among } = await chooseStoredTask(context.home, await storesInView(context), context.cwd);
  context.turnTo(session.client);
  return {
    sessionId: session.session_id,
    among,
    notice: `Chose this session${among > 1 ? ` from ${among}` : ""}: ${reason}.`,
  };
}

/** The same for a command that writes. Run by an agent, it means that agent's own conversation. */
export async function sessionOrOwn(named: string | undefined, context: Context): Promise<SessionChoice> {
  if (named !== undefined) return { sessionId: named };
  const { ownSession } = await import("@agent-continuity/capture/live/own-conversation");
  const own = await ownSession(context.client, context.cwd, context.env);
  if (own === null) return sessionOrChosen(undefined, context);
  context.turnTo(own.client);
  return { sessionId: own.session_id };
}
