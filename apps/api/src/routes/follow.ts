import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isContinuityError } from "@agent-continuity/core/errors";
import { contract, type Output } from "@agent-continuity/core/wire/contract";
import { operations } from "@agent-continuity/store/operations";
import { defineRoute, type Route } from "../http/route.ts";

type Page = Output<"readLog">;

/** Asking the database, not listening for appends, is what makes a stream work across API processes. */
const POLL_MS = 250;
const POLLS_PER_HEARTBEAT = 60;
const PAGE_EVENTS = 200;
const HEARTBEAT = ":\n\n";

export const followRoute: Route = defineRoute({
  name: "followLog",
  endpoint: "GET /v1/sessions/{session_id}/events/stream",
  summary: "Follow a branch's events as they are written",
  role: "reader",
  input: contract.readLog.input.omit({ limit: true }),
  output: {
    mediaType: "text/event-stream",
    description: "One event a message, with its position as the id. An `error` message says that access has ended",
  },

  async handle({ api, caller, input, request, reply }) {
    const lastEventId = /^\d{1,9}$/.exec(String(request.headers["last-event-id"]))?.[0];
    const after = lastEventId === undefined ? input.after : Number(lastEventId);
    const first = await operations.readLog(api.store, caller, { ...input, after, limit: PAGE_EVENTS });
    // The caller is identified anew for each page, so that a revoked token or a withdrawn share ends the stream.
    const readAfter = async (position: number) => {
      const page = { session_id: first.session_id, branch: first.branch_id, after: position, limit: PAGE_EVENTS };
      return operations.readLog(api.store, await api.identify(request), page);
    };
    const isOpen = () => !api.closing.aborted && !reply.raw.destroyed;

    reply.headers({ "cache-control": "no-store", "x-accel-buffering": "no" });
    return Readable.from(messages(first, after, readAfter, isOpen), { objectMode: false });
  },
});

async function* messages(
  first: Page,
  after: number,
  readAfter: (position: number) => Promise<Page>,
  isOpen: () => boolean,
): AsyncGenerator<string> {
  let position = after;
  let polls = 0;
  try {
    for (let page = first; isOpen(); page = await readAfter(position)) {
      if (polls++ % POLLS_PER_HEARTBEAT === 0) yield HEARTBEAT;
      for (const event of page.events) {
        yield `id: ${event.position}\ndata: ${JSON.stringify(event)}\n\n`;
        position = event.position;
      }
      if (position >= page.head_position) await sleep(POLL_MS);
    }
  } catch (error) {
    // After any other failure the stream just ends, and the client comes back from where it was.
    if (isContinuityError(error, "unauthenticated", "denied", "not_found", "gone")) {
      yield `event: error\ndata: ${JSON.stringify(error.toBody())}\n\n`;
    }
  }
}
