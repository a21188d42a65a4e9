import type { SessionStatus } from "@agent-continuity/core/events/fields";
import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { Lease, SessionBadges } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { explain, Problem } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { useScope } from "./scope.ts";

const NEXT_STATUSES: Record<SessionStatus, SessionStatus[]> = {
  active: ["completed", "archived"],
  completed: ["active", "archived"],
  archived: ["active"],
};
const VERBS: Record<SessionStatus, string> = { active: "Reopen", completed: "Complete", archived: "Archive" };

export function SessionHeading({ user }: { user: string }): VNode {
  const { place, session, branch, mayWrite, reload } = useScope();
  const change = useAction();
  const setStatus = (status: SessionStatus) =>
    change.run(() => call("updateSession", { session_id: session.session_id, status }).then(reload));

  return (
    <header class="session-heading">
      <div class="session-name">
        <h1 title={session.title}>{session.title}</h1>
        <SessionBadges session={session} user={user} />
      </div>
      <div class="session-facts">
        <a href={hrefOf({ view: "sessions", project: session.project })}>
          <Icon name="folder" />
          <span>{session.project}</span>
        </a>
        <a href={hrefOf({ ...place, panel: "branches" })}>
          <Icon name="branch" />
          <span>{branch.name}</span>
        </a>
        {branch.lease && <Lease lease={branch.lease} />}
        <span class="wide-only">Owned by {session.owner}</span>
        <span class="wide-only">
          Active <Time at={session.updated_at} />
        </span>
        {session.moved_to && <span>Moved to {session.moved_to}</span>}
      </div>
      <div class="session-actions">
        {mayWrite &&
          NEXT_STATUSES[session.status].map((status, index) => (
            <button key={index} class="button" aria-busy={change.isBusy} onClick={() => setStatus(status)}>
              {VERBS[status]}
            </button>
          ))}
        <a class="button primary" href={hrefOf({ ...place, panel: "packet" })}>
          Continue
        </a>
      </div>
      <Problem message={change.error && explain(change.error)} />
    </header>
  );
}
