import { storesOf } from "@agent-continuity/capture/ingest/two-stores";
import type { Client } from "@agent-continuity/client/client";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { Context } from "../../context.ts";

const LARGEST_PAGE = 1000;

export interface SessionList {
  sessions: (SessionView & { store: string })[];
  next: string | null;
}

/** Under a login, what is kept in the embedded store is listed too, unless `--server` asks for the server alone. */
export async function listSessions(
  context: Context,
  wanted: number,
  filters: Input<"listSessions">,
): Promise<SessionList> {
  const { client, globals } = context;
  const stores = globals.server === undefined ? storesOf(client) : [client];
  const pages = await Promise.all(
    stores.map(async (one) => ({ ...(await listUpTo(wanted, one, filters)), store: one.store.address })),
  );
  const all = pages
    .flatMap(({ sessions, store }) => sessions.map((session) => ({ ...session, store })))
    .filter(({ moved_to }) => moved_to !== client.store.address)
    .sort((a, b) => b.updated_at.localeCompare(a.updated_at) || b.session_id.localeCompare(a.session_id));
  const sessions = all.slice(0, wanted);
  const last = sessions.at(-1);
  const hasMore = all.length > wanted || pages.some(({ next }) => next !== null);
  return { sessions, next: last && hasMore ? `${Date.parse(last.updated_at)}.${last.session_id}` : null };
}

async function listUpTo(
  wanted: number,
  client: Client,
  filters: Input<"listSessions">,
): Promise<Output<"listSessions">> {
  const page = await client.listSessions({ ...filters, limit: Math.min(wanted, LARGEST_PAGE) });
  const left = wanted - page.sessions.length;
  if (page.next === null || left === 0) return page;
  const rest = await listUpTo(left, client, { ...filters, after: page.next });
  return { sessions: [...page.sessions, ...rest.sessions], next: rest.next };
}
