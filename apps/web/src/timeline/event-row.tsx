import { usageRemark } from "@agent-continuity/core/events/remarks";
import type { VNode } from "preact";
import { Icon } from "../parts/icon.tsx";
import { Time } from "../parts/time.tsx";
import { PositionLink } from "../session/position-link.tsx";
import { useScope } from "../session/scope.ts";
import { EventBody } from "./event-body.tsx";
import type { Row } from "./rows.ts";
import { ToolStep } from "./tool-step.tsx";

export function EventRow({ row, onFork }: { row: Row; onFork: (position: number) => void }): VNode {
  const { event, result, usage } = row;
  const { place, runs, mayWrite } = useScope();
  const agent = runs.find(({ run_id }) => run_id === event.run_id)?.agent;
  const isTarget = place.at !== undefined && (place.at === event.position || place.at === result?.position);
  const follows = "follows" in event ? event.follows : undefined;
  // A fork between a call and its result would leave the call unanswered.
  const forkPosition = (result ?? event).position;

  return (
    <article
      class="event"
      tabIndex={-1}
      aria-current={isTarget}
      data-row={event.position}
      data-result={result?.position}
      data-type={event.type}
      data-agent={agent}
    >
      <Time at={event.at} as="clock" />
      <div class="event-body">
        {event.type === "tool.called" && <ToolStep call={event} result={result} isTarget={isTarget} />}
        {event.type === "tool.returned" && <ToolStep result={event} isTarget={isTarget} />}
        {event.type !== "tool.called" && event.type !== "tool.returned" && (
          <EventBody event={event} agent={agent} isTarget={isTarget} />
        )}
        {usage && <p class="remark">{usageRemark(usage)}</p>}
        {follows !== undefined && (
          <p class="remark">
            Recorded later. It came after <PositionLink position={Math.max(follows, 1)} panel={place.panel} />.
          </p>
        )}
      </div>
      <div class="event-actions">
        {mayWrite && (
          <button class="button small" onClick={() => onFork(forkPosition)}>
            <Icon name="branch" />
            Fork from here
          </button>
        )}
        <PositionLink position={event.position} panel={place.panel} />
      </div>
    </article>
  );
}
