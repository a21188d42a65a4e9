// Joins a scrolling element to a window of events: it loads at the edges, and keeps the reader's place meanwhile.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type EventWindow, type Jump, WINDOW_EVENTS, type WindowState } from "./event-window.ts";

const LOAD_WITHIN_PX = 800;
const AT_END_PX = 24;

export interface Scrolling {
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
  /** The position that the reader is at, or null at the end. */
  reading: number | null;
}

/** Told of the first row in sight, and of how much of it is above the top. At the end there is no position. */
export type OnRead = (place: Jump & { offset: number }) => void;

export function useScrolling(timeline: EventWindow, state: WindowState, onRead: OnRead): Scrolling {
  const { events, head, jump, error } = state;
  const scroller = useRef<HTMLDivElement>(null);
  const lastJump = useRef(jump);
  const [reading, setReading] = useState<number | null>(null);
  // Measured while rendering, which is the last moment before the rows change.
  const anchors = rowsInSight(scroller.current).map((row) => ({ row, top: row.offsetTop }));

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const anchor = anchors.findLast(({ row }) => row.isConnected);
    if (jump && jump !== lastJump.current) land(element, jump, lastJump.current === undefined);
    else if (timeline.isFollowing) element.scrollTop = element.scrollHeight;
    else if (anchor && anchor.row.offsetTop !== anchor.top) element.scrollTop += anchor.row.offsetTop - anchor.top;
    lastJump.current = jump;
    onScroll();
  }, [events, head]);

  function onScroll() {
    const element = scroller.current;
    if (!element || events.length === 0) return;
    const below = element.scrollHeight - element.scrollTop - element.clientHeight;
    timeline.isFollowing = below < AT_END_PX && (timeline.isFollowing || timeline.last >= head);
    const [row] = rowsInSight(element);
    const position = timeline.isFollowing ? undefined : Number(row?.dataset.row ?? timeline.first);
    setReading(position ?? null);
    onRead({ position, offset: element.scrollTop - (row?.offsetTop ?? 0) });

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

function land(scroller: HTMLElement, { position, offset }: Jump, isFirst: boolean): void {
  const row = scroller.querySelector<HTMLElement>(`[data-row="${position}"], [data-result="${position}"]`);
  if (!row) scroller.scrollTop = scroller.scrollHeight;
  else if (offset === undefined) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 4;
  else scroller.scrollTop = row.offsetTop + Math.min(offset, row.offsetHeight - 1);

  // A slider or a field keeps the focus, and a session that merely opens shows no ring.
  if (document.activeElement?.matches("input, textarea") || (isFirst && (!row || offset !== undefined))) return;
  (row ?? [...scroller.querySelectorAll<HTMLElement>("[data-row]")].at(-1))?.focus({ preventScroll: true });
}
