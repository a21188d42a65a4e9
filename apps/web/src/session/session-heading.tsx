import type { SessionStatus } from "@agent-continuity/core/events/fields";
import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { Lease, SessionBadges } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { Problem } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { plainTitle } from "../text/title.ts";
import { LimitNotice } from "./limit-notice.tsx";
import { colleagueHolding, mayCarryOn } from "./permissions.ts";
import { useScope } from "./scope.ts";

const NEXT_STATUSES: Record<SessionStatus, SessionStatus[]> = {
  active: ["completed", "archived"],
  completed: ["active", "archived"],
  archived: ["active"],
};
const VERBS: Record<SessionStatus, string> = { active: "Reopen", completed: "Complete", archived: "Archive" };

export function SessionHeading(): VNode {
  const scope = useScope();
  const { place, session, branch, branches, me, mayWrite, reload } = scope;
  const { handoff } = session;
  // To complete or archive a session would end the work on all of its branches.
  const holder = colleagueHolding(scope, branches);
  const change = useAction();
  const setStatus = (status: SessionStatus) =>
    change.run(() => call("updateSession", { session_id: session.session_id, status }).then(reload));

  return (
    <header class="session-heading">
      <div class="session-name">
        <h1 title={session.title}>{plainTitle(session.title)}</h1>
        <SessionBadges session={session} user={me.user} />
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
            <button
              key={index}
              class="button"
              aria-busy={change.isBusy}
              {...(holder && status !== "active" && { disabled: true, title: `${holder} is working on it` })}
              onClick={() => setStatus(status)}
            >
              {VERBS[status]}
            </button>
          ))}
        {handoff && (
          <a class="button" href={hrefOf({ view: "session", id: place.id, branch: handoff.branch_id, panel: "work" })}>
            Review handoff
          </a>
        )}
        {mayCarryOn(scope) && (
          <a class="button primary" href={hrefOf({ ...place, panel: "packet" })}>
            Continue
          </a>
        )}
      </div>
      <Problem error={change.error} />
      <LimitNotice />
    </header>
  );
}
