import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { SearchHit } from "@agent-continuity/core/wire/search";
import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { counted } from "../parts/wording.ts";
import { useTitle } from "../routing/location.ts";
import { hrefOf, type SearchPlace } from "../routing/place.ts";

const MAX_HITS = 50;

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

export function SearchView({ place: { q } }: { place: SearchPlace }): VNode {
  useTitle("Search");
  return (
    <div class="page">
      <header class="page-heading">
        <h1>{q ? `Results for “${q}”` : "Search"}</h1>
      </header>
      {q ? <Results key={q} words={q} /> : <Empty title="Search for a word, a name in the code or a path" />}
    </div>
  );
}

function Results({ words }: { words: string }): VNode {
  const query = useQuery((signal) => call("search", { query: words, limit: MAX_HITS }, { signal }), [words]);
  return (
    <Loaded query={query}>
      {({ hits, unindexed_events }) => (
        <div class="stack">
          {unindexed_events > 0 && (
            <p class="notice">{counted(unindexed_events, "event")} could not be searched yet: indexing is behind.</p>
          )}
          {hits.length === 0 ? (
            <Empty title="Nothing was found">No session that you may read has these words.</Empty>
          ) : (
            <ul class="rows">
              {hits.map((hit) => (
                <li key={`${hit.branch_id} ${hit.position}`}>
                  <Hit hit={hit} words={words} />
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
  const href = hrefOf({ view: "session", id: hit.session_id, branch: hit.branch_id, at: hit.position });
  return (
    <a class="hit" data-row href={href}>
      <span class="session-title">{hit.title}</span>
      <span class="muted small">
        <bdi>{hit.project}</bdi> · {SOURCES[hit.type] ?? "Event"} #{hit.position} · <Time at={hit.at} />
      </span>
      <span class="hit-text">{marked(forTerminal(hit.text), words)}</span>
    </a>
  );
}

function marked(text: string, words: string): (string | VNode)[] {
  const terms = words.match(/[\p{L}\p{N}_]+/gu);
  if (!terms) return [text];
  const pieces = text.split(new RegExp(`(${terms.join("|")})`, "iu"));
  return pieces.map((piece, index) => (index % 2 === 1 ? <mark key={index}>{piece}</mark> : piece));
}
