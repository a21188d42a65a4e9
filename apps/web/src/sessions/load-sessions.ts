import type { Input } from "@agent-continuity/core/wire/contract";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { call } from "../api/call.ts";
import type { Filter, SessionsPlace } from "../routing/place.ts";

const PAGE_SESSIONS = 200;

const REQUESTS: Record<Filter, Input<"listSessions">> = {
  active: { status: "active" },
  "for-me": { for_me: true },
  limit: { status: "active", stop_reason: ["usage_limit", "context_full"] },
  completed: { status: "completed" },
  archived: { status: "archived" },
};

export interface SessionList {
  sessions: SessionView[];
  /** Handed to the user, in any project and however long ago. */
  waiting: SessionView[];
  hasOlder: boolean;
}

export async function loadSessions(place: SessionsPlace, signal: AbortSignal): Promise<SessionList> {
  const { filter = "active", project, pages = 1 } = place;
  const [listed, waiting] = await Promise.all([
    listPages({ ...REQUESTS[filter], project }, pages, signal),
    listPages(REQUESTS["for-me"], 1, signal),
  ]);
  return { ...listed, waiting: waiting.sessions };
}

async function listPages(request: Input<"listSessions">, pages: number, signal: AbortSignal) {
  const sessions: SessionView[] = [];
  let after: string | undefined;
  for (let count = 0; count < pages; count++) {
    const page = await call("listSessions", { ...request, after, limit: PAGE_SESSIONS }, { signal });
    sessions.push(...page.sessions);
    if (page.next === null) return { sessions, hasOlder: false };
    after = page.next;
  }
  return { sessions, hasOlder: true };
}
