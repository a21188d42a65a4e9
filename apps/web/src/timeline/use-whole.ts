import type { LogEvent } from "@agent-continuity/core/events/event";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { type SessionScope, useScope } from "../session/scope.ts";
import { harmless, type ShownEvent } from "./shown-event.ts";

/** The whole of a clipped event, for as long as it is wanted. Until that has come, or if it cannot, the clipped one. */
export function useWhole<Event extends ShownEvent | undefined>(event: Event, isWanted: boolean): Event {
  const { line } = useScope();
  const [loaded, setLoaded] = useState<{ of: Event; whole: Event }>();
  useEffect(() => {
    if (!isWanted || !event?.clipped) return undefined;
    const stop = new AbortController();
    const keep = (whole?: LogEvent) =>
      whole && setLoaded({ of: event, whole: { ...event, ...harmless(whole), clipped: false } });
    // The page reports an outage by itself, and the row offers the event as a download.
    readEvent(line, event.position, stop.signal).then(keep, () => {});
    return () => {
      stop.abort();
      setLoaded(undefined);
    };
  }, [event, isWanted]);
  return loaded && loaded.of === event ? loaded.whole : event;
}

export async function readEvent(
  line: SessionScope["line"],
  position: number,
  signal?: AbortSignal,
): Promise<LogEvent | undefined> {
  return (await call("readLog", { ...line, after: position - 1, limit: 1 }, { signal })).events[0];
}
