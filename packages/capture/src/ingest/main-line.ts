// A conversation's own steps, apart from those of the subagents that are written among them.
import type { Step } from "@agent-continuity/agents/transcript/format";
import type { RunEnding } from "./imported.ts";

export function isOnMainLine(step: Step): boolean {
  return !("fact" in step) || step.lane === undefined;
}

/** A tool's result can still arrive after its turn has ended. */
export function endingAfter(steps: readonly Step[], before: RunEnding | null): RunEnding | null {
  const last = steps.findLast(
    (step) => isOnMainLine(step) && !("fact" in step && ["tool.returned", "usage.reported"].includes(step.fact.type)),
  );
  if (last === undefined) return before;
  if (!("fact" in last) || last.fact.type !== "run.finished") return null;
  return { status: last.fact.status, stop_reason: last.fact.stop_reason };
}
