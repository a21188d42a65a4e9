import type { PlanItem } from "@agent-continuity/core/events/run-bodies";
import { Fragment, type VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Icon } from "../parts/icon.tsx";
import { Failure, Loading } from "../parts/states.tsx";
import { isSameDay, Time } from "../parts/time.tsx";
import { replacePlace } from "../routing/location.ts";
import { ForkDialog } from "../session/fork-dialog.tsx";
import { useScope } from "../session/scope.ts";
import { useWatched } from "../watched.ts";
import { Elsewhere } from "./elsewhere.tsx";
import { EventRow } from "./event-row.tsx";
import { rowsOf } from "./rows.ts";
import { RunStrip } from "./run-strip.tsx";
import type { ShownEvent } from "./shown-event.ts";
import { useAddress } from "./use-address.ts";
import { useLive } from "./use-live.ts";
import { useScrolling } from "./use-scrolling.ts";

export function Timeline(): VNode {
  const scope = useScope();
  const { place, timeline } = scope;
  const state = useWatched(timeline.state);
  const { events, head, error } = state;
  const { scroller, onScroll, reading } = useScrolling(timeline, state, useAddress(scope));
  const liveness = useLive(scope);
  const earlierPlan = useEarlierPlan(events);
  const [forkAt, setForkAt] = useState<number>();
  const [tapped, setTapped] = useState<number>();
  const rows = useMemo(() => rowsOf(events, place.at, earlierPlan), [events, place.at, earlierPlan]);
  const drawn = useMemo(
    () =>
      rows.map((row, index) => {
        const { position, at } = row.event;
        const before = rows[index - 1]?.event;
        return (
          <Fragment key={position}>
            {!(before && isSameDay(before.at, at)) && (
              <h2 class="day">
                <Time at={at} as="day" />
              </h2>
            )}
            <EventRow row={row} isTapped={position === tapped} onTap={setTapped} onFork={setForkAt} />
          </Fragment>
        );
      }),
    [rows, tapped],
  );

  const jumpTo = (at?: number) =>
    at === place.at ? void timeline.jumpTo(at) : replacePlace({ ...place, at, q: undefined });
  // On the window, so that it comes after the shortcut that brings the focus here.
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if ((event.key !== "Home" && event.key !== "End") || !scroller.current?.contains(document.activeElement)) return;
      event.preventDefault();
      jumpTo(event.key === "Home" ? 1 : undefined);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [place]);

  return (
    <section class="timeline" aria-label="Timeline">
      <RunStrip head={head} position={reading ?? head} liveness={liveness} onJump={jumpTo} />
      <Elsewhere />
      <div
        class="scroller"
        ref={scroller}
        onScroll={onScroll}
        // Unfolding a row moves the end away without any scrolling.
        onClick={() => requestAnimationFrame(onScroll)}
        tabIndex={0}
        role="feed"
        aria-label="Events"
      >
        {events.length === 0 && !error && <Loading />}
        {timeline.first > 1 && !error && <Loading />}
        {drawn}
        {events.length > 0 && timeline.last < head && !error && <Loading />}
      </div>
      {error && <Failure error={error} retry={() => void timeline.jumpTo(reading ?? place.at)} />}
      {reading !== null && !error && (
        <button class="button to-latest" onClick={() => jumpTo(undefined)}>
          <Icon name="down" />
          Latest
        </button>
      )}
      {forkAt !== undefined && <ForkDialog position={forkAt} onClose={() => setForkAt(undefined)} />}
    </section>
  );
}

/** The plan as it stood at the first change in sight that names an item only by its id. */
function useEarlierPlan(events: ShownEvent[]): PlanItem[] | undefined {
  const { line } = useScope();
  const position = events.find(
    (event) => event.type === "plan.updated" && event.items.some(({ text }) => !text),
  )?.position;
  const erasure = events.findLast(({ type }) => type === "erasure.applied")?.position;
  return useQuery(
    async (signal) => (position ? (await call("getPlanTexts", { ...line, position }, { signal })).items : undefined),
    [position, erasure],
  ).data;
}
