import { markerFor } from "@agent-continuity/core/search/marks";
import { parseQuery } from "@agent-continuity/core/search/query";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { SearchHit } from "@agent-continuity/core/wire/search";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { call } from "../api/call.ts";
import { type Query, useQuery } from "../api/use-query.ts";
import { Empty, Loaded, Loading } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { counted } from "../parts/wording.ts";
import { useTitle } from "../routing/location.ts";
import { hrefOf, type SearchPlace } from "../routing/place.ts";
import { Marked, Marking } from "../text/marked.tsx";
import { plainTitle } from "../text/title.ts";
import { useWatched } from "../watched.ts";
import { Filters, isFiltered, startOf } from "./filters.tsx";
import { repeats } from "./search-box.tsx";
import { snippetOf } from "./snippet.ts";

const MAX_HITS = 50;
/** The filters offer the people and projects of this many sessions, and those of the hits. */
const KNOWN_SESSIONS = 500;
const NO_HITS: Output<"search"> = { hits: [], unindexed_events: 0 };

const SOURCES: Record<string, string> = {
  "session.created": "Title",
  "session.renamed": "Title",
  "message.user": "Request",
  "message.assistant": "Reply",
  "tool.called": "Tool call",
  "tool.returned": "Tool output",
  "plan.updated": "Plan",
  "checkpoint.noted": "Checkpoint",
  "plan.approved": "Approved plan",
  "context.compacted": "Summary",
  "handoff.offered": "Handoff",
};

export function SearchView({ place }: { place: SearchPlace }): VNode {
  const { view: _view, q, past, ...filters } = place;
  const query = useQuery(
    async (signal) =>
      q ? call("search", { query: q, ...filters, since: past && startOf(past), limit: MAX_HITS }, { signal }) : NO_HITS,
    [place, useWatched(repeats)],
  );
  const sessions =
    useQuery((signal) => call("listSessions", { all: true, limit: KNOWN_SESSIONS }, { signal }), []).data?.sessions ??
    [];
  const hits = query.data?.hits ?? [];
  const known = {
    users: sorted([
      ...sessions.flatMap(({ owner, user }) => [owner, user ?? owner]),
      ...hits.map(({ author }) => author),
    ]),
    projects: sorted([...sessions, ...hits].map(({ project }) => project)),
  };
  useTitle(q || "Search");
  return (
    <div class="page">
      <header class="page-heading">
        <h1>{q ? `Results for “${q}”` : "Search"}</h1>
      </header>
      <Filters place={place} known={known} />
      {!q && <Empty title="Search for a word, a name in the code or a path" />}
      {q && (query.isStale ? <Loading /> : <Results query={query} place={place} />)}
    </div>
  );
}

function sorted(names: string[]): string[] {
  return [...new Set(names)].sort((one, other) => one.localeCompare(other));
}

function Results({ query, place }: { query: Query<Output<"search">>; place: SearchPlace }): VNode {
  return (
    <Loaded query={query}>
      {({ hits, unindexed_events }) => (
        <div class="stack">
          {unindexed_events > 0 && (
            <p class="notice">{counted(unindexed_events, "event")} could not be searched yet: indexing is behind.</p>
          )}
          {hits.length === 0 ? (
            <Empty title="Nothing was found">
              {isFiltered(place)
                ? "Nothing that passes the filters has these words."
                : "No session that you may read has these words."}
            </Empty>
          ) : (
            <ul class="rows">
              {hits.map((hit) => (
                <li key={`${hit.branch_id} ${hit.position}`}>
                  <Hit hit={hit} words={place.q} />
                </li>
              ))}
            </ul>
          )}
          {hits.length === MAX_HITS && (
            <p class="muted">These are the best {MAX_HITS}. More words narrow the search.</p>
          )}
        </div>
      )}
    </Loaded>
  );
}

function Hit({ hit, words }: { hit: SearchHit; words: string }): VNode {
  const href = hrefOf({ view: "session", id: hit.session_id, branch: hit.branch_id, at: hit.position, q: words });
  const text = forTerminal(hit.text);
  const marker = useMemo(() => markerFor(parseQuery(words), text), [words, text]);
  return (
    <a class="hit" data-row href={href}>
      <span class="session-title">{plainTitle(hit.title)}</span>
      <span class="muted small">
        <bdi>{hit.project}</bdi> · <bdi>{hit.author}</bdi> · {SOURCES[hit.type] ?? "Event"} #{hit.position} ·{" "}
        <Time at={hit.at} />
      </span>
      <span class="hit-text" data-type={hit.type}>
        <Marking value={marker}>
          <Marked text={snippetOf(text, marker)} />
        </Marking>
      </span>
    </a>
  );
}
