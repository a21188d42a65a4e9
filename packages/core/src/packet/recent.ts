import type { Checkpoint } from "../checkpoint/fold.ts";
import type { Step } from "../checkpoint/steps.ts";
import type { RecentStep } from "../wire/checkpoint-view.ts";

/** Among these many latest steps, even a look-up shows what the agent was about. */
const LATEST_STEPS = 6;

/**
 * The latest reply, then the other steps from the newest back, and last the older look-ups. A message in `pointers`
 * is quoted elsewhere in the packet.
 */
export function recentOf({ steps, reply }: Checkpoint, pointers: ReadonlyMap<number, string>): RecentStep[] {
  const newestFirst = steps.filter((step, index) => !repeats(steps[index + 1], step)).reverse();
  const isMinor = (step: Step, index: number): boolean => index >= LATEST_STEPS && step.lookup;
  const ordered = [...newestFirst.filter((step, index) => !isMinor(step, index)), ...newestFirst.filter(isMinor)];
  const items = ordered.map((step) => itemOf(step, pointers.get(step.position)));
  if (!reply) return items;
  const latestReply = items.find(({ position }) => position === reply.position);
  return [
    latestReply ?? { position: reply.position, text: reply.text, role: "assistant" },
    ...items.filter((item) => item !== latestReply),
  ];
}

/** Polling, or one edit after another to the same file. */
function repeats(later: Step | undefined, step: Step): boolean {
  return step.role === "tool" && later?.text === step.text && !step.result?.failed && !step.result?.output;
}

function itemOf({ position, role, text, partial, result }: Step, pointer: string | undefined): RecentStep {
  const item: RecentStep = { position, text: pointer ?? text, role };
  if (partial) item.status = "partial";
  if (role === "tool" && !result) item.status = "no_result";
  if (result?.failed) item.status = "failed";
  if (result?.exitCode) item.exit_code = result.exitCode;
  if (result?.output) item.output = result.output;
  return item;
}
