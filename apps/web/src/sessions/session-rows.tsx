import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { VNode } from "preact";
import { Agent } from "../parts/agent.tsx";
import { Lease, SessionBadges } from "../parts/badges.tsx";
import { CommandLine } from "../parts/copy.tsx";
import { Reset, Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { plainTitle } from "../text/title.ts";
import { WithCode } from "../text/with-code.tsx";

interface Props {
  sessions: SessionView[];
  user: string;
  /** Show what each handoff said. */
  withNotes: boolean;
}

export function SessionRows({ sessions, user, withNotes }: Props): VNode {
  return (
    <ul class="rows">
      {sessions.map((session) => (
        <li key={session.session_id}>
          <a
            class="session-row"
            data-row
            href={hrefOf({ view: "session", id: session.session_id, branch: branchToOpen(session, user) })}
          >
            <span class="session-name">
              <span class="session-title">{plainTitle(session.title)}</span>
              <SessionBadges session={session} user={user} />
            </span>
            <span class="session-lease">{session.lease && <Lease lease={session.lease} />}</span>
            {session.agent ? (
              <Agent agent={session.agent} user={session.user} />
            ) : (
              <span class="agent muted">{session.owner}, no run yet</span>
            )}
            <Time at={session.updated_at} />
            {withNotes && session.handoff && (
              <span class="session-note">
                From <bdi>{session.handoff.from}</bdi>
                {session.handoff.note && <WithCode text={`: ${session.handoff.note}`} />}
              </span>
            )}
          </a>
          {session.continue_command && (
            <div class="session-limit">
              <CommandLine command={session.continue_command} />
              {session.resets_at && <Reset at={session.resets_at} />}
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

/** The note and the work of a handoff are on its own branch, wherever its receiver has gone since. */
function branchToOpen({ handoff, branch_id }: SessionView, user: string): string {
  return handoff?.to === user ? handoff.branch_id : branch_id;
}
