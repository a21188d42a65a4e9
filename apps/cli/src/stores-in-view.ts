// Reading under a login, where some of a user's sessions are on the server and some in the embedded store.
import { storesOf } from "@agent-continuity/capture/ingest/two-stores";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { Context } from "./context.ts";

const LARGEST_PAGE = 1000;
const DEFAULT_HITS = 20;

export type Reader = "agent" | "unknown";

export interface SessionList {
  sessions: (SessionView & { store: string })[];
  next: string | null;
}

/** What an agent reads becomes part of its conversation. If that goes to the team, it is shown only the team's. */
export async function storesInView(context: Context, reader: Reader = "unknown"): Promise<Client[]> {
  const { client, globals, cwd, env } = context;
  const stores = globals.server === undefined ? storesOf(client) : [client];
  if (stores.length === 1 && client.store.kind !== "remote") return stores;
  const { audienceOf } = await import("@agent-continuity/capture/live/own-conversation");
  const audience = await audienceOf(client, cwd, env, reader === "agent");
  if (audience === "machine") return stores;
  return [audience === "team" ? withoutPrivateSessions(client) : client];
}

function withoutPrivateSessions(client: Client): Client {
  return {
    ...client,
    listSessions: (request) => client.listSessions({ ...request, shared_only: true }),
    search: (request) => client.search({ ...request, shared_only: true }),
    activity: (request) => client.activity({ ...request, shared_only: true }),
    findEdits: (request) => client.findEdits({ ...request, shared_only: true }),
  };
}

export async function listSessions(
  stores: Client[],
  wanted: number,
  filters: Input<"listSessions">,
): Promise<SessionList> {
  const pages = await Promise.all(
    stores.map(async (one) => ({ ...(await listUpTo(wanted, one, filters)), store: one.store.address })),
  );
  const all = pages
    .flatMap(({ sessions, store }) => sessions.map((session) => ({ ...session, store })))
    .filter(({ moved_to }) => !pages.some(({ store }) => store === moved_to))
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

/** Scores of two stores cannot be compared, so their hits take turns. A session that was pushed is in both. */
export async function searchIn(stores: Client[], request: Input<"search">): Promise<Output<"search">> {
  const results = await Promise.all(stores.map((one) => one.search(request)));
  const ranked = results
    .flatMap(({ hits }) => hits.map((hit, rank) => ({ hit, rank })))
    .sort((a, b) => a.rank - b.rank);
  const hits = new Map(ranked.map(({ hit }) => [`${hit.session_id} ${hit.branch_id} ${hit.position}`, hit]));
  return {
    hits: [...hits.values()].slice(0, request.limit ?? DEFAULT_HITS),
    unindexed_events: results.reduce((sum, { unindexed_events }) => sum + unindexed_events, 0),
  };
}

/** A cursor does not say which store gave it. */
export async function expandCursor(client: Client, request: Input<"expandCursor">): Promise<Output<"expandCursor">> {
  const [, embedded] = storesOf(client);
  return client.expandCursor(request).catch((error: unknown) => {
    if (!embedded || !isContinuityError(error, "not_found")) throw error;
    return embedded.expandCursor(request);
  });
}
