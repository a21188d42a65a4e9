import type { LogEvent } from "../events/event.ts";
import type { PlanItem } from "../events/run-bodies.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { type Item, itemOf } from "./item.ts";
import { readable } from "./quote.ts";

export interface PlanStep extends Item {
  /** The agent's own id for it. */
  key: string | null;
  status: NonNullable<PlanItem["status"]>;
  /** It was ended by its id, which holds even if the agent lists it again. */
  corrected: boolean;
}

export interface Plan {
  steps: PlanStep[];
  /** The place of the agent's latest update. */
  movedAt: number;
}

const MAX_STEPS = 30;
const STEP_CHARS = 240;
const KEY_CHARS = 100;

/** A step keeps its id for as long as it keeps its key or its words. */
export function foldPlan(plan: Plan, event: LogEvent<"plan.updated">, place: number, root: string | null): Plan {
  if (place < plan.movedAt) return plan;
  const steps = event.mode === "merge" ? [...plan.steps] : [];
  const indexes = new Map(steps.map(({ key }, index) => [key, index]));
  const byText = new Map(plan.steps.map((step) => [step.text, step]));
  for (const [index, item] of event.items.entries()) {
    const key = item.id?.slice(0, KEY_CHARS) ?? null;
    const slot = (key === null ? undefined : indexes.get(key)) ?? steps.length;
    const text = item.text === undefined ? steps[slot]?.text : cutText(oneLine(readable(item.text, root)), STEP_CHARS);
    if (!text) continue;
    const old = steps[slot] ?? (event.mode === "replace" ? byText.get(text) : undefined);
    byText.delete(text);
    const status = old?.corrected ? old.status : (item.status ?? steps[slot]?.status ?? "pending");
    const step = old ?? itemOf("plan", event, { text, source: "observed", by: "agent", index });
    steps[slot] = { ...step, text, key, status, corrected: old?.corrected ?? false };
    indexes.set(key, slot);
  }
  const kept = new Set(
    [...steps.filter(isOpen), ...steps.filter((step) => !isOpen(step)).reverse()].slice(0, MAX_STEPS),
  );
  return { steps: steps.filter((step) => kept.has(step)), movedAt: place };
}

export function isOpen({ status }: PlanStep): boolean {
  return status === "pending" || status === "in_progress";
}
