import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { VNode } from "preact";
import { useQuery } from "../api/use-query.ts";
import { Badge } from "../parts/badges.tsx";
import { CommandLine } from "../parts/copy.tsx";
import { Icon } from "../parts/icon.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { replacePlace, useTitle } from "../routing/location.ts";
import { type Filter, FILTERS, hrefOf, type SessionsPlace } from "../routing/place.ts";
import { loadSessions, type SessionList } from "./load-sessions.ts";
import { SessionRows } from "./session-rows.tsx";

const REFRESH_MS = 5000;

const WORDS: Record<Filter, { tab: string; none: string }> = {
  active: { tab: "Active", none: "No active sessions" },
  "for-me": { tab: "For me", none: "Nothing has been handed to you" },
  limit: { tab: "Hit a limit", none: "No session is stopped on a limit" },
  completed: { tab: "Completed", none: "No completed sessions" },
  archived: { tab: "Archived", none: "No archived sessions" },
};

interface Props {
  place: SessionsPlace;
  user: string;
}

export function SessionsView({ place, user }: Props): VNode {
  const { filter = "active", project, pages = 1 } = place;
  const query = useQuery((signal) => loadSessions(place, signal), [place], { refreshMs: REFRESH_MS });
  const waitingCount = query.data?.waiting.length ?? 0;
  useTitle(project ?? "Sessions");
  return (
    <div class="page">
      <header class="page-heading">
        <h1>{project ?? "Sessions"}</h1>
        {project && <a href={hrefOf({ view: "sessions", filter: place.filter })}>All projects</a>}
      </header>
      <nav class="tabs" aria-label="Filter">
        {FILTERS.map((each) => (
          <a key={each} href={hrefOf({ view: "sessions", filter: each, project })} aria-current={each === filter}>
            {WORDS[each].tab}
            {each === "for-me" && waitingCount > 0 && <Badge tone="accent">{waitingCount}</Badge>}
          </a>
        ))}
      </nav>
      <Loaded query={query}>
        {(list) => (
          <div class="groups" aria-busy={query.isStale}>
            <Groups list={list} place={place} user={user} />
            {list.hasOlder && (
              <button class="button" onClick={() => replacePlace({ ...place, pages: pages + 1 })}>
                Look further back
              </button>
            )}
          </div>
        )}
      </Loaded>
    </div>
  );
}

function Groups({ list, place, user }: Props & { list: SessionList }): VNode {
  const { filter = "active", project } = place;
  if (list.sessions.length === 0) return <NoSessions filter={filter} hasOlder={list.hasOlder} />;
  return (
    <>
      {filter === "active" && !project && list.waiting.length > 0 && (
        <section class="group waiting" aria-label="Waiting for you">
          <h2>Waiting for you</h2>
          <SessionRows sessions={list.waiting} user={user} withNotes />
        </section>
      )}
      {[...byProject(list.sessions)].map(([name, sessions]) => (
        <section key={name} class="group" aria-label={name}>
          <h2>
            <Icon name="folder" />
            <a href={hrefOf({ view: "sessions", filter: place.filter, project: name })}>{name}</a>
            <span class="muted">{sessions.length}</span>
          </h2>
          <SessionRows sessions={sessions} user={user} withNotes={filter === "for-me"} />
        </section>
      ))}
    </>
  );
}

function NoSessions({ filter, hasOlder }: { filter: Filter; hasOlder: boolean }): VNode {
  if (hasOlder) return <Empty title="None among the latest sessions" />;
  if (filter !== "active") return <Empty title={WORDS[filter].none} />;
  return (
    <Empty title={WORDS.active.none}>
      <p>Run this in a repository, and its agents' work will show up here.</p>
      <CommandLine command="agent-continuity install" />
    </Empty>
  );
}

function byProject(sessions: SessionView[]): Map<string, SessionView[]> {
  const projects = new Set(sessions.map(({ project }) => project));
  return new Map([...projects].map((name) => [name, sessions.filter(({ project }) => project === name)]));
}
