import { useEffect, useRef } from "preact/hooks";
import { replacePlace } from "../routing/location.ts";
import { currentVisit } from "../routing/visit.ts";
import type { SessionScope } from "../session/scope.ts";
import type { OnRead } from "./use-scrolling.ts";

/** Takes the timeline to the event that the address names, or after Back or a reload to where the reader was. */
export function useAddress({ place, line, timeline }: SessionScope): OnRead {
  const visit = currentVisit();
  const { at } = place;
  // Read while rendering, since any scrolling writes over it.
  const left = visit.reading?.at === at ? visit.reading : undefined;
  const latest = useRef<typeof left>(undefined);
  const shown = useRef<{ at?: number }>(undefined);

  // Each reader has their own current branch, so an address without one would show a colleague other events.
  useEffect(() => {
    if (place.branch === undefined) replacePlace({ ...place, branch: line.branch });
  }, [place]);

  useEffect(() => {
    const isInPlace = shown.current !== undefined && shown.current.at === at;
    shown.current = { at };
    if (left && left !== latest.current) void timeline.jumpTo(left.position, left.offset);
    else if (isInPlace) visit.reading = latest.current;
    else void timeline.jumpTo(at);
  }, [visit, at]);

  return (reading) => {
    visit.reading = latest.current = { at, ...reading };
  };
}
