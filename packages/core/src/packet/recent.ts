import type { Checkpoint } from "../checkpoint/fold.ts";
import type { Step } from "../checkpoint/steps.ts";
import type { RecentStep } from "../wire/checkpoint-view.ts";
import type { Entry } from "./parts.ts";

/** The latest reply, and then the other steps from the newest back. `quoted` are positions to point to, not repeat. */
export function recentEntries({ steps, reply }: Checkpoint, quoted: ReadonlyMap<number, string>): Entry<"recent">[] {
  const entries = steps.filter((step, index) => !repeats(steps[index + 1], step)).map((step) => entryOf(step, quoted));
  const latestReply =
    entries.find(({ item }) => item.position === reply?.position) ??
    (reply && { item: { position: reply.position, text: reply.text, role: "assistant" as const } });
  const others = entries.filter((entry) => entry !== latestReply).reverse();
  return latestReply ? [latestReply, ...others] : others;
}

/** Polling, or one edit after another to the same file. */
function repeats(later: Step | undefined, step: Step): boolean {
  return step.role === "tool" && later?.text === step.text && !step.result?.failed && !step.result?.output;
}

function entryOf(step: Step, quoted: ReadonlyMap<number, string>): Entry<"recent"> {
  const { position, role, result } = step;
  const pointer = quoted.get(position);
  if (pointer) return { item: { position, text: pointer, role } };

  const item: RecentStep = { position, text: step.text, role };
  if (step.partial) item.status = "partial";
  if (role === "tool" && !result) item.status = "no_result";
  if (result?.failed) item.status = "failed";
  if (result?.exitCode) item.exit_code = result.exitCode;
  if (result?.output) item.output = result.output;
  return { item, shows: [...(step.whole ? [position] : []), ...(result?.whole ? [result.position] : [])] };
}
