import type { LogEvent } from "../events/event.ts";
import { cutText } from "../text/cut.ts";

/** Raised whenever the fold changes, so that stored checkpoints are made again. */
export const CHECKPOINT_VERSION = 1;

/** What a branch's events fold into. Plain JSON, of a bounded size. */
export interface Checkpoint {
  /** The last event folded. */
  position: number;
  latestReply: { runId: string | null; text: string } | null;
}

export function emptyCheckpoint(): Checkpoint {
  return { position: 0, latestReply: null };
}

/** The checkpoint after `events`. The one given is left as it was. */
export function foldEvents(checkpoint: Checkpoint, events: readonly LogEvent[]): Checkpoint {
  const next = { ...checkpoint };
  for (const event of events) {
    next.position = event.position;
    if (event.type === "message.assistant") next.latestReply = { runId: event.run_id, text: cutText(event.text, 300) };
  }
  return next;
}
