import type { ErrorBody } from "@agent-continuity/core/errors";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { createParser } from "eventsource-parser";
import { useEffect, useState } from "preact/hooks";
import { send } from "../api/send.ts";
import type { SessionScope } from "../session/scope.ts";
import { useWatched, Watched } from "../watched.ts";

export type Liveness = "Connecting" | "Live" | "Reconnecting";

const RECONNECT_MS = 2000;

const isHidden = new Watched(document.hidden);
document.addEventListener("visibilitychange", () => isHidden.set(document.hidden));

/** Feeds new events to the timeline. A hidden tab lets go, since a browser allows only six connections to a host. */
export function useLive(scope: SessionScope): Liveness {
  const [liveness, setLiveness] = useState<Liveness>("Connecting");
  const [drops, setDrops] = useState(0);
  const hidden = useWatched(isHidden);

  useEffect(() => {
    if (hidden) return undefined;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    const reconnect = () => {
      if (stop.signal.aborted) return;
      setLiveness("Reconnecting");
      timer = setTimeout(() => setDrops(drops + 1), RECONNECT_MS);
    };
    follow(scope, stop.signal, () => setLiveness("Live")).then(reconnect, reconnect);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [scope.timeline, hidden, drops]);

  return liveness;
}

/** The browser's own EventSource cannot send a token. */
async function follow({ line, timeline }: SessionScope, signal: AbortSignal, onOpen: () => void): Promise<void> {
  await timeline.catchUp();
  const query = { branch: line.branch, after: timeline.state.value.head };
  const { body } = await send(`/v1/sessions/${line.session_id}/events/stream`, { query, signal });
  if (!body) return;
  onOpen();
  const messages: (LogEvent | ErrorBody)[] = [];
  const parser = createParser({ onEvent: ({ data }) => messages.push(JSON.parse(data) as LogEvent | ErrorBody) });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(chunk.value);
    const events = messages.splice(0).filter((each) => "position" in each);
    timeline.receive(events);
    if (events.some(({ type }) => type === "erasure.applied")) await timeline.refresh();
  }
}
