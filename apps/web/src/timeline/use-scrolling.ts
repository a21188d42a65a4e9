// Joins a scrolling element to a window of events: it loads at the edges, and keeps the reader's place meanwhile.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type EventWindow, WINDOW_EVENTS, type WindowState } from "./event-window.ts";

const LOAD_WITHIN_PX = 800;
const AT_END_PX = 24;

export interface Scrolling {
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
  /** The position that the reader is at, or null at the end. */
  reading: number | null;
}

export function useScrolling(timeline: EventWindow, { events, head, jump, error }: WindowState): Scrolling {
  const scroller = useRef<HTMLDivElement>(null);
  const lastJump = useRef(jump);
  const [reading, setReading] = useState<number | null>(null);
  // Measured while rendering, which is the last moment before the rows change.
  const anchors = rowsInSight(scroller.current).map((row) => ({ row, top: row.offsetTop }));

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const anchor = anchors.findLast(({ row }) => row.isConnected);
    if (timeline.isFollowing) element.scrollTop = element.scrollHeight;
    else if (jump !== lastJump.current) showTarget(element, jump?.position);
    else if (anchor && anchor.row.offsetTop !== anchor.top) element.scrollTop += anchor.row.offsetTop - anchor.top;
    lastJump.current = jump;
    onScroll();
  }, [events, head]);

  function onScroll() {
    const element = scroller.current;
    if (!element || events.length === 0) return;
    const below = element.scrollHeight - element.scrollTop - element.clientHeight;
    timeline.isFollowing = below < AT_END_PX && (timeline.isFollowing || timeline.last >= head);
    setReading(timeline.isFollowing ? null : Number(rowsInSight(element)[0]?.dataset.row ?? timeline.first));

    const wantsOlder = element.scrollTop < LOAD_WITHIN_PX;
    const wantsNewer = below < LOAD_WITHIN_PX;
    // On a very tall screen both edges are near, and a full window would slide to and fro for ever.
    if (error || (wantsOlder && wantsNewer && events.length === WINDOW_EVENTS)) return;
    if (wantsNewer) void timeline.loadNewer();
    if (wantsOlder) void timeline.loadOlder();
  }

  return { scroller, onScroll, reading };
}

/** The first two, as the first may be a tool's result that is about to join its call. */
function rowsInSight(scroller: HTMLElement | null): HTMLElement[] {
  if (!scroller) return [];
  const rows = [...scroller.querySelectorAll<HTMLElement>("[data-row]")];
  const first = rows.findIndex((row) => row.offsetTop + row.offsetHeight > scroller.scrollTop);
  return first === -1 ? [] : rows.slice(first, first + 2);
}

function showTarget(scroller: HTMLElement, position?: number): void {
  const row = scroller.querySelector<HTMLElement>(`[data-row="${position}"], [data-result="${position}"]`);
  scroller.scrollTop = row ? row.offsetTop - scroller.clientHeight / 4 : scroller.scrollHeight;
  // Whoever moves the slider with the arrow keys must keep it.
  if (!document.activeElement?.matches("input[type=range]")) row?.focus({ preventScroll: true });
}
