import { tokensIn } from "@agent-continuity/core/activity/totals";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { Activity, SessionActivity } from "@agent-continuity/core/wire/activity";
import type { VNode } from "preact";
import { Agent } from "../parts/agent.tsx";
import { Badge, type Tone } from "../parts/badges.tsx";
import { Time } from "../parts/time.tsx";
import { compact, counted, STOP_REASONS } from "../parts/wording.ts";
import { hrefOf } from "../routing/place.ts";
import { plainTitle } from "../text/title.ts";
import { WithCode } from "../text/with-code.tsx";

const STATES: Record<SessionActivity["state"], [string, Tone]> = {
  completed: ["Completed", "good"],
  archived: ["Archived", "plain"],
  handed_off: ["Handed off", "accent"],
  usage_limit: [STOP_REASONS.usage_limit, "warning"],
  context_full: [STOP_REASONS.context_full, "warning"],
  interrupted: [STOP_REASONS.interrupted, "plain"],
  error: [STOP_REASONS.error, "bad"],
  running: ["Running", "good"],
  answered: ["Answered", "plain"],
  open: ["Open", "plain"],
};

export function Waiting({ waiting }: Pick<Activity, "waiting">): VNode | null {
  if (waiting.length === 0) return null;
  return (
    <section class="group" aria-label="Waiting">
      <h2>Handoffs that are waiting</h2>
      <ul class="rows">
        {waiting.map(({ session_id, title, from, to, note, at }) => (
          <li key={session_id}>
            <a class="task-row" href={hrefOf({ view: "session", id: session_id, panel: "work" })}>
              <span class="session-title">{plainTitle(title)}</span>
              <Time at={at} />
              <span class="session-note">
                <WithCode text={`From ${from} to ${to ?? "anyone"}${note ? `: ${note}` : ""}`} />
              </span>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Tasks({ sessions, more_sessions }: Pick<Activity, "sessions" | "more_sessions">): VNode {
  return (
    <section class="group" aria-label="Tasks">
      <h2>Who worked on what</h2>
      <ul class="rows">
        {sessions.map((session) => (
          <Task key={session.session_id} session={session} />
        ))}
      </ul>
      {more_sessions > 0 && <p class="muted small">The charts also count {counted(more_sessions, "older task")}.</p>}
    </section>
  );
}

function Task({ session }: { session: SessionActivity }): VNode {
  const { session_id, title, project, state, workers, requests, limits_hit, usage, last_active_at } = session;
  const [words, tone] = STATES[state];
  const figures = [
    forTerminal(project),
    requests > 0 && counted(requests, "request"),
    limits_hit > 0 && `${counted(limits_hit, "limit")} hit`,
    tokensIn(usage) > 0 && `${compact(tokensIn(usage))} tokens`,
  ];
  return (
    <li>
      <a class="task-row" href={hrefOf({ view: "session", id: session_id })}>
        <span class="session-name">
          <span class="session-title">{plainTitle(title)}</span>
          <Badge tone={tone}>{words}</Badge>
        </span>
        <Time at={last_active_at} />
        <span class="legend">
          {workers.map(({ user, agent }, index) =>
            agent === null ? <bdi key={index}>{user}</bdi> : <Agent key={index} agent={agent} user={user} />,
          )}
        </span>
        <span class="muted">{figures.filter(Boolean).join(" · ")}</span>
      </a>
    </li>
  );
}
