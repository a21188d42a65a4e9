import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { signOut } from "../api/credential.ts";
import { IS_LOCAL } from "../api/server.ts";
import { Icon, Logo } from "../parts/icon.tsx";
import { goTo } from "../routing/location.ts";
import type { Place } from "../routing/place.ts";

export function TopBar({ place, me }: { place: Place; me?: Output<"whoami"> }): VNode {
  return (
    <header class="top-bar">
      <a class="brand" href="#/" aria-label="All sessions">
        <Logo />
        <span class="wide-only">agent-continuity</span>
      </a>
      <SearchBox query={place.view === "search" ? place.q : ""} />
      <nav aria-label="Account">
        <span class="muted wide-only">{me && `${me.user} · ${IS_LOCAL ? "this machine" : me.role}`}</span>
        {!IS_LOCAL && (
          <>
            <a class="button quiet" href="#/invite">
              Invite
            </a>
            <button class="button quiet" onClick={() => signOut()}>
              Sign out
            </button>
          </>
        )}
      </nav>
    </header>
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
