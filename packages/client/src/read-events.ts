import { setTimeout as sleep } from "node:timers/promises";
import { ContinuityError, type ErrorBody } from "@agent-continuity/core/errors";
import type { LogEvent } from "@agent-continuity/core/events/event";
import { createParser } from "eventsource-parser";
import type { Client } from "./client.ts";
import { isOutage } from "./transport/failures.ts";

export interface ReadEventsOptions {
  session_id: string;
  branch?: string | undefined;
  after?: number | undefined;
  /** Goes on with new events for as long as the caller reads, across outages. */
  follow?: boolean | undefined;
  /** Ends the following. */
  signal?: AbortSignal | undefined;
  onOutage?: ((error: ContinuityError) => void) | undefined;
}

interface Place {
  session_id: string;
  branch: string | undefined;
  after: number;
}

const RECONNECT_MS = { first: 250, longest: 10_000 };
/** The server sends heartbeats, so this much silence means a dead connection. */
const SILENCE_MS = 60_000;

/** A branch's events, each once and oldest first, a page at a time. No page is empty. */
export async function* readEvents(client: Client, options: ReadEventsOptions): AsyncGenerator<LogEvent[]> {
  const place: Place = { session_id: options.session_id, branch: options.branch, after: options.after ?? 0 };
  for (;;) {
    const { branch_id, head_position, events } = await client.readLog(place);
    // The caller's current branch may change while we read.
    place.branch = branch_id;
    place.after = events.at(-1)?.position ?? place.after;
    if (events.length > 0) yield events;
    if (events.length === 0 || place.after >= head_position) break;
  }
  if (options.follow) yield* follow(client, place, options);
}

async function* follow(
  client: Client,
  place: Place,
  { signal, onOutage }: ReadEventsOptions,
): AsyncGenerator<LogEvent[]> {
  let delayMs = RECONNECT_MS.first;
  while (!signal?.aborted) {
    try {
      for await (const events of streamOnce(client, place, signal)) {
        place.after = events.at(-1)?.position ?? place.after;
        delayMs = RECONNECT_MS.first;
        yield events;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!isOutage(error)) throw error;
      onOutage?.(error);
    }
    await sleep(delayMs, undefined, { signal }).catch(() => undefined);
    delayMs = Math.min(delayMs * 2, RECONNECT_MS.longest);
  }
}

async function* streamOnce(
  client: Client,
  { session_id, ...query }: Place,
  signal?: AbortSignal,
): AsyncGenerator<LogEvent[]> {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const silence = setTimeout(hangUp, SILENCE_MS);
  signal?.addEventListener("abort", hangUp);
  try {
    const path = `/v1/sessions/${encodeURIComponent(session_id)}/events/stream`;
    const headers = { accept: "text/event-stream" };
    const { body } = await client.stream({ method: "GET", path, query, headers, signal: connection.signal });
    yield* parseStream(body, () => silence.refresh());
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener("abort", hangUp);
  }
}

async function* parseStream(body: AsyncIterable<Uint8Array>, onChunk: () => void): AsyncGenerator<LogEvent[]> {
  const events: LogEvent[] = [];
  const errors: ErrorBody["error"][] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "error") errors.push((JSON.parse(data) as ErrorBody).error);
      else events.push(JSON.parse(data) as LogEvent);
    },
  });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    onChunk();
    parser.feed(decoder.decode(chunk, { stream: true }));
    if (events.length > 0) yield events.splice(0);
    const [error] = errors;
    if (error) throw new ContinuityError(error.code, error.message, error);
  }
}
