import type { Snapshot } from "@agent-continuity/client/sdk";
import { newCandidate, type ExamStep, takeStep } from "./candidate.ts";

export interface Life {
  /** `steps[n]` leads from turn n to turn n + 1. */
  steps: ExamStep[];
  /** The first turn that ends with a fault diagnosed but not yet repaired. */
  recoveringAt: number;
}

/** The uninterrupted run: one agent, from its start to its end, that is never restored from anything. */
export function liveUninterrupted(): Life {
  const individual = newCandidate();
  const steps: ExamStep[] = [];
  while (!individual.terminal) steps.push(takeStep(individual));
  const recoveringAt = steps.findIndex(({ action }) => action === "repair");
  if (recoveringAt < 0) throw new Error("The agent never had to recover, so the exam cannot save it meanwhile.");
  return { steps, recoveringAt };
}

/** Raises another agent from the start, and stops it at `turn`. */
export function stopAt(turn: number): Snapshot {
  const individual = newCandidate();
  while (individual.state.clock.turn < turn) individual.turn((learner) => learner.step());
  return individual.capture();
}
