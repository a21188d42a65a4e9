import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { ActivityView } from "../activity/activity-view.tsx";
import { call } from "../api/call.ts";
import { credential } from "../api/credential.ts";
import { keepDaemonAwake } from "../api/link.ts";
import { IS_LOCAL } from "../api/server.ts";
import { useQuery } from "../api/use-query.ts";
import { InviteView } from "../invite/invite-view.tsx";
import { NotesView } from "../notes/notes-view.tsx";
import { Empty, Failure, Loaded } from "../parts/states.tsx";
import { PeopleView } from "../people/people-view.tsx";
import { currentPlace } from "../routing/location.ts";
import type { Place } from "../routing/place.ts";
import { useKeptPlace } from "../routing/use-kept-place.ts";
import { SearchView } from "../search/search-view.tsx";
import { SessionPage } from "../session/session-page.tsx";
import { SessionsView } from "../sessions/sessions-view.tsx";
import { useWatched } from "../watched.ts";
import { SignIn } from "./sign-in.tsx";
import { TopBar } from "./top-bar.tsx";

/** An admin may change a role while the page is open. */
const ROLE_REFRESH_MS = 10_000;

export function App(): VNode {
  const { token, refusal } = useWatched(credential);
  return token === null ? <SignIn refusal={refusal} /> : <SignedIn key={token} />;
}

function SignedIn(): VNode {
  const place = useWatched(currentPlace);
  const view = useKeptPlace();
  const me = useQuery((signal) => call("whoami", {}, { signal }), [], {
    refreshMs: IS_LOCAL ? undefined : ROLE_REFRESH_MS,
  });
  useEffect(() => (IS_LOCAL ? keepDaemonAwake() : undefined), []);
  return (
    <>
      <TopBar place={place} me={me.data} />
      <main ref={view} tabIndex={-1} key={place.view === "session" ? place.id : place.view}>
        {/* Each view tells of an outage itself. */}
        <Loaded query={me.data ? { ...me, error: undefined } : me}>
          {(caller) => <View place={place} me={caller} />}
        </Loaded>
      </main>
    </>
  );
}

function View({ place, me }: { place: Place; me: Output<"whoami"> }): VNode {
  const [crash, retry] = useErrorBoundary();
  if (crash) return <Failure error={crash as Error} retry={retry} />;
  if (place.view === "sessions") return <SessionsView place={place} user={me.user} />;
  if (place.view === "session") return <SessionPage key={place.id} place={place} me={me} />;
  if (place.view === "search") return <SearchView place={place} />;
  if (place.view === "activity") return <ActivityView place={place} />;
  if (place.view === "notes") return <NotesView place={place} mayWrite={me.role !== "reader"} />;
  if (place.view === "people" && !IS_LOCAL) return <PeopleView me={me} />;
  if (place.view === "invite" && !IS_LOCAL) return <InviteView version={me.version} />;
  return (
    <Empty title="There is no such page">
      <a href="#/">Go to the sessions</a>
    </Empty>
  );
}
