import { usageRemark } from "@agent-continuity/core/events/remarks";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { PositionLink } from "../session/position-link.tsx";
import { useScope } from "../session/scope.ts";
import type { Fold } from "../text/prose.tsx";
import { Caveats } from "./caveats.tsx";
import { EventBody } from "./event-body.tsx";
import { Match } from "./match.tsx";
import { holds, type Row } from "./rows.ts";
import { ToolStep } from "./tool-step.tsx";
import { useWhole } from "./use-whole.ts";

interface Props {
  row: Row;
  /** Where nothing can hover, the row that was last tapped shows its actions. */
  isTapped: boolean;
  onTap: (position: number) => void;
  onFork: (position: number) => void;
}

export function EventRow({ row, isTapped, onTap, onFork }: Props): VNode {
  const { event, result, usage } = row;
  const { place, session, runs, mayWrite } = useScope();
  const isTarget = holds(row, place.at);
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
      data-agent={runs.find(({ run_id }) => run_id === event.run_id)?.agent}
      data-tapped={isTapped}
      onClick={() => onTap(event.position)}
    >
      <Time at={event.at} as="clock" />
      <div class="event-body">
        <Content key={isTarget} row={row} isTarget={isTarget} />
        {event.type === "workspace.captured" && (
          <a class="small" href={hrefOf({ ...place, panel: "work", work: event.position, file: undefined })}>
            See this work
          </a>
        )}
        {usage && <p class="remark">{usageRemark(usage)}</p>}
        {follows !== undefined && (
          <p class="remark">
            Recorded later. It came after <PositionLink position={Math.max(follows, 1)} panel={place.panel} />.
          </p>
        )}
      </div>
      <div class="event-actions">
        {mayWrite && session.status !== "archived" && (
          <button
            class="button small"
            aria-label="Fork from here"
            title="Fork from here"
            onClick={() => onFork(forkPosition)}
          >
            <Icon name="branch" />
            <span class="narrow-only">Fork from here</span>
          </button>
        )}
        <PositionLink position={event.position} panel={place.panel} />
      </div>
    </article>
  );
}

/** The event that a link or a search led to starts unfolded. */
function Content({ row, isTarget }: { row: Row; isTarget: boolean }): VNode {
  const { place, runs } = useScope();
  const [isOpen, setOpen] = useState(isTarget);
  const fold: Fold = { isOpen, toggle: () => setOpen(!isOpen) };
  const event = useWhole(row.event, isOpen);
  const result = useWhole(row.result, isOpen);
  const run = runs.find(({ run_id }) => run_id === event.run_id);
  const isTool = event.type === "tool.called" || event.type === "tool.returned";
  const content = (
    <>
      {event.type === "tool.called" && <ToolStep call={event} result={result} run={run} fold={fold} />}
      {event.type === "tool.returned" && <ToolStep result={event} run={run} fold={fold} />}
      {!isTool && <EventBody event={event} agent={run?.agent} fold={fold} />}
      {(isOpen || !isTool) && <Caveats event={row.event} />}
      {isOpen && row.result && <Caveats event={row.result} />}
    </>
  );
  if (!isTarget || !place.q) return content;
  return (
    <Match key={place.q} event={result && result.position === place.at ? result : event} words={place.q}>
      {content}
    </Match>
  );
}
