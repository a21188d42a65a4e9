import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { signOut } from "../api/credential.ts";
import { IS_LOCAL } from "../api/server.ts";
import { Logo } from "../parts/icon.tsx";
import { looksAfterPeople } from "../people/people-view.tsx";
import { hrefOf, type Place } from "../routing/place.ts";
import { SearchBox } from "../search/search-box.tsx";

type Me = Output<"whoami">;

export function TopBar({ place, me }: { place: Place; me?: Me }): VNode {
  return (
    <header class="top-bar" data-view={place.view}>
      <a class="brand" href="#/" aria-label="All sessions">
        <Logo />
        <span class="wide-only">agent-continuity</span>
      </a>
      <Views place={place} me={me} />
      <SearchBox place={place} />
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
    ["People", { view: "people" }, isTeam && looksAfterPeople(me)],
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
