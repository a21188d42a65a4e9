import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { signOut } from "../api/credential.ts";
import { IS_LOCAL } from "../api/server.ts";
import { Icon, Logo } from "../parts/icon.tsx";
import { goTo } from "../routing/location.ts";
import { hrefOf, type Place } from "../routing/place.ts";

type Me = Output<"whoami">;

export function TopBar({ place, me }: { place: Place; me?: Me }): VNode {
  return (
    <header class="top-bar">
      <a class="brand" href="#/" aria-label="All sessions">
        <Logo />
        <span class="wide-only">agent-continuity</span>
      </a>
      <Views place={place} me={me} />
      <SearchBox query={place.view === "search" ? place.q : ""} />
      <nav class="account" aria-label="Account">
        {me && (
          <span class="muted">
            <bdi>{me.user}</bdi>
            <span class="wide-only"> · {IS_LOCAL ? "this machine" : me.role}</span>
          </span>
        )}
        {!IS_LOCAL && (
          <button class="button quiet" onClick={() => signOut()}>
            Sign out
          </button>
        )}
      </nav>
    </header>
  );
}

function Views({ place, me }: { place: Place; me?: Me }): VNode {
  const project = "project" in place ? place.project : undefined;
  const isTeam = !IS_LOCAL && me !== undefined;
  const views: [title: string, to: Place, isOffered: boolean][] = [
    ["Sessions", { view: "sessions" }, true],
    ["Activity", { view: "activity", project }, true],
    ["Notes", { view: "notes", project }, true],
    ["People", { view: "people" }, isTeam && me.role === "admin"],
    ["Invite", { view: "invite" }, isTeam && me.role !== "reader"],
  ];
  const shown = place.view === "session" ? "sessions" : place.view;
  return (
    <nav class="tabs" aria-label="Views">
      {views.map(
        ([title, to, isOffered]) =>
          isOffered && (
            <a key={title} href={hrefOf(to)} aria-current={to.view === shown}>
              {title}
            </a>
          ),
      )}
    </nav>
  );
}

function SearchBox({ query }: { query: string }): VNode {
  const [typed, setTyped] = useState(query);
  useLayoutEffect(() => setTyped(query), [query]);
  const search = (event: Event) => {
    event.preventDefault();
    goTo({ view: "search", q: typed.trim() });
  };
  return (
    <form class="search-box" role="search" onSubmit={search}>
      <Icon name="search" />
      <input
        id="search"
        type="search"
        aria-label="Search all sessions"
        aria-keyshortcuts="/"
        placeholder="Search all sessions"
        autocomplete="off"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <kbd class="wide-only">/</kbd>
    </form>
  );
}
