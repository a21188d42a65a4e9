import type { ExamStep } from "./candidate.ts";
import type { Continuation } from "./continuation.ts";
import { differences } from "./differences.ts";

export interface Comparison {
  passed: boolean;
  steps_compared: number;
  steps_matched: number;
  restored_sha256: string;
  /** What the other process did, each step with the fields in which it left the uninterrupted run. */
  steps: (ExamStep & { differs_in: string[] })[];
}

/** Passes when the state came back with the saved hash, and every step is the expected one. */
export function compare(
  savedSha256: string,
  expected: ExamStep[],
  { restored_sha256, steps }: Continuation,
): Comparison {
  const marked = steps.map((step, index) => ({
    ...step,
    differs_in: differences(expected[index], step).map(({ path }) => path),
  }));
  const steps_matched = marked.filter(({ differs_in }) => differs_in.length === 0).length;
  const passed =
    restored_sha256 === savedSha256 && steps_matched === expected.length && steps.length === expected.length;
  return { passed, steps_compared: expected.length, steps_matched, restored_sha256, steps: marked };
}

/** The first turn at which the agent acted or learned differently. Sabotage changes the hash at once, which shows little. */
export function firstDivergence({ steps }: Comparison): number | null {
  return steps.find(({ differs_in }) => differs_in.some((field) => field !== "state_sha256"))?.turn ?? null;
}
