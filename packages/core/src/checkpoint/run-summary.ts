import type { Checkpoint } from "./fold.ts";

/** What a run did, in a few sentences, from the checkpoint at its end. Null when there is nothing to tell. */
export function summariseRun(checkpoint: Checkpoint, runId: string): string | null {
  return checkpoint.latestReply?.runId === runId ? checkpoint.latestReply.text : null;
}
