import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import { Failure, Loading } from "../parts/states.tsx";
import { replacePlace } from "../routing/location.ts";
import { ForkDialog } from "../session/fork-dialog.tsx";
import { useScope } from "../session/scope.ts";
import { useWatched } from "../watched.ts";
import { EventRow } from "./event-row.tsx";
import { rowsOf } from "./rows.ts";
import { RunStrip } from "./run-strip.tsx";
import { useLive } from "./use-live.ts";
import { useScrolling } from "./use-scrolling.ts";

export function Timeline(): VNode {
  const scope = useScope();
  const { place, timeline } = scope;
  const state = useWatched(timeline.state);
  const { events, head, error } = state;
  const { scroller, onScroll, reading } = useScrolling(timeline, state);
  const liveness = useLive(scope);
  const [forkAt, setForkAt] = useState<number>();
  const rows = useMemo(
    () => rowsOf(events, place.at).map((row) => <EventRow key={row.event.position} row={row} onFork={setForkAt} />),
    [events, place.at],
  );
  useEffect(() => void timeline.jumpTo(place.at), [timeline, place.at]);

  const jumpTo = (at?: number) => (at === place.at ? void timeline.jumpTo(at) : replacePlace({ ...place, at }));
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    jumpTo(event.key === "Home" ? 1 : undefined);
  };

  return (
    <section class="timeline" aria-label="Timeline">
      <RunStrip head={head} position={reading ?? head} liveness={liveness} onJump={jumpTo} />
      <div
        class="scroller"
        ref={scroller}
        onScroll={onScroll}
        // Unfolding a row moves the end away without any scrolling.
        onClick={() => requestAnimationFrame(onScroll)}
        onKeyDown={onKeyDown}
        tabIndex={0}
        role="feed"
        aria-label="Events"
      >
        {events.length === 0 && !error && <Loading />}
        {timeline.first > 1 && !error && <Loading />}
        {rows}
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
