import { eventText } from "@agent-continuity/core/search/event-text";
import {
  bestAcrossSessions,
  findOfKind,
  RANKED_KINDS,
  scoreByKind,
  snippetOf,
} from "@agent-continuity/core/search/hits";
import { parseQuery, tellingKinds } from "@agent-continuity/core/search/query";
import { type Hit, phraseFactor } from "@agent-continuity/core/search/score";
import type { LogEvent } from "@agent-continuity/core/events/event";
import type { Session } from "@agent-continuity/core/session/session";
import type { Output, Request } from "@agent-continuity/core/wire/contract";
import { sql, type SqlBool } from "kysely";
import { type Caller, visibleTo } from "../access/caller.ts";
import type { Db } from "../schema.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";
import type { Store } from "../store.ts";
import { eventFilter, matchesMeeting } from "./filters.ts";
import { readPlaces } from "./read-places.ts";
import { readablePassages } from "./readable-passages.ts";

/** More events are read than are listed, since only their text can tell which hold the query as it was typed. */
const EXTRA_CANDIDATES = 40;

export async function searchSessions(
  store: Store,
  caller: Caller,
  request: Request<"search">,
): Promise<Output<"search">> {
  const { db } = store;
  const { kind } = request;
  const query = tellingKinds(parseQuery(request.query), kind ? [kind, ...RANKED_KINDS] : RANKED_KINDS);
  if (query.keys.length === 0) return { hits: [], unindexed_events: 0 };
  const inProject = request.project === undefined ? sql`true` : sql`sessions.project = ${request.project}`;
  const readable = sql<SqlBool>`${visibleTo({ ...caller, shared_only: request.shared_only })} and ${inProject}`;
  const filter = eventFilter(request);
  const { source, unsearched } = await readablePassages(store, readable, query, filter);
  const findings = await findOfKind(query, source, kind);
  const matches = filter ? await matchesMeeting(db, filter, findings.matches) : findings.matches;

  const listed = [];
  const candidates = bestAcrossSessions(scoreByKind({ ...findings, matches }), request.limit + EXTRA_CANDIDATES);
  for await (const { hit, session, event } of readHits(db, candidates)) {
    const { session_id, title, project } = session;
    const { branch_id, position, type, at, author } = event;
    const text = eventText(event);
    const snippet = snippetOf({ text, hit, query, weights: findings.weights });
    const view = { session_id, branch_id, title, project, position, type, at, author, text: snippet };
    listed.push({ session_id, score: hit.score * phraseFactor(hit, text, query), view });
  }
  return { hits: bestAcrossSessions(listed, request.limit).map(({ view }) => view), unindexed_events: unsearched };
}

/** A page at a time, as events can be large. A session that was removed meanwhile is passed over. */
async function* readHits(db: Db, hits: Hit[]): AsyncGenerator<{ hit: Hit; session: Session; event: LogEvent }> {
  const rows = await db
    .selectFrom("sessions")
    .select(SESSION_COLUMNS)
    .where("session_id", "=", sql<string>`any(${hits.map(({ session_id }) => session_id)}::text[])`)
    .execute();
  const sessions = new Map(rows.map(toSession).map((session) => [session.session_id, session]));
  let unread = hits.flatMap((hit) => {
    const session = sessions.get(hit.session_id);
    return session ? [{ ...hit, session }] : [];
  });
  while (unread.length > 0) {
    const page = await readPlaces(db, unread);
    for (const { place, event } of page) yield { hit: place, session: place.session, event };
    const last = page.at(-1);
    unread = last ? unread.slice(unread.indexOf(last.place) + 1) : [];
  }
}
