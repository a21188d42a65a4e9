import { cutText } from "../text/cut.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { didSomething, type Run } from "./runs.ts";

/** What a run did, in a few sentences, from the checkpoint at its end. Null when there is nothing to tell. */
export function summariseRun(checkpoint: Checkpoint, runId: string): string | null {
  const run = checkpoint.runs.list.find(({ id }) => id === runId);
  return run && didSomething(run) ? describeWork(run) : null;
}

/** Each quote is cut to `quoteChars`, so that a long request leaves room for how the run ended. */
export function describeWork({ request, changed, reply }: Run, quoteChars = Infinity): string {
  const parts = [
    request && `Asked: "${cutText(request.text, quoteChars)}"`,
    changed.length > 0 && `Changed ${changed.join(", ")}.`,
    reply && `Ended with: "${cutText(reply.text, quoteChars)}"`,
  ];
  return parts.filter(Boolean).join(" ");
}
