import type { Checkpoint } from "./fold.ts";
import { didSomething, type Run } from "./runs.ts";

/** What a run did, in a few sentences, from the checkpoint at its end. Null when there is nothing to tell. */
export function summariseRun(checkpoint: Checkpoint, runId: string): string | null {
  const run = checkpoint.runs.list.find(({ id }) => id === runId);
  return run && didSomething(run) ? describeWork(run) : null;
}

export function describeWork({ request, changed, reply }: Run): string {
  const parts = [
    request && `Asked: "${request.text}"`,
    changed.length > 0 && `Changed ${changed.join(", ")}.`,
    reply && `Ended with: "${reply.text}"`,
  ];
  return parts.filter(Boolean).join(" ");
}
