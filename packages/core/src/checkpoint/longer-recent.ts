// A checkpoint keeps enough recent activity for an ordinary budget. A large one is filled from the end of the log.
import type { LogEvent } from "../events/event.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { emptyCheckpoint, foldEvents } from "./fold.ts";
import { CHECKPOINT_STEPS } from "./steps.ts";

const LARGE_BUDGET_TOKENS = 5000;
/** A call and its result are two events, and one short line. */
const TOKENS_PER_EVENT = 12;
const CHARS_PER_TOKEN = 5;

/** How many of the latest events a budget has a use for, beyond what the checkpoint holds. */
export function eventsWantedFor(budgetTokens: number): number {
  return budgetTokens < LARGE_BUDGET_TOKENS ? 0 : Math.ceil(budgetTokens / TOKENS_PER_EVENT);
}

/** `latest` are the events that end at the checkpoint's position. */
export function withLongerRecent(
  checkpoint: Checkpoint,
  latest: readonly LogEvent[],
  budgetTokens: number,
): Checkpoint {
  const chars = Math.max(CHECKPOINT_STEPS.chars, budgetTokens * CHARS_PER_TOKEN);
  const limits = { messages: latest.length, calls: latest.length, chars };
  const { steps } = foldEvents({ ...emptyCheckpoint(), runs: checkpoint.runs }, latest, limits);
  const positions = new Set(steps.map(({ position }) => position));
  const older = checkpoint.steps.filter(({ position }) => !positions.has(position));
  return { ...checkpoint, steps: [...older, ...steps].sort((one, other) => one.place - other.place) };
}
