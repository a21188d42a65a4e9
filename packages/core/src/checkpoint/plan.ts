import type { LogEvent } from "../events/event.ts";
import type { PlanItem } from "../events/run-bodies.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { type Quote, readable } from "./quote.ts";

/** `position` is where the item last changed. */
export interface PlanStep extends Quote {
  id: string | null;
  status: NonNullable<PlanItem["status"]>;
}

const MAX_STEPS = 30;
const STEP_CHARS = 240;
const ID_CHARS = 100;

export function foldPlan(plan: readonly PlanStep[], event: LogEvent<"plan.updated">, cwd: string | null): PlanStep[] {
  const steps = event.mode === "merge" ? [...plan] : [];
  const indexes = new Map(steps.map(({ id }, index) => [id, index]));
  for (const item of event.items) {
    const id = item.id?.slice(0, ID_CHARS) ?? null;
    const index = (id === null ? undefined : indexes.get(id)) ?? steps.length;
    const old = steps[index];
    const text = item.text === undefined ? old?.text : cutText(oneLine(readable(item.text, cwd)), STEP_CHARS);
    if (!text) continue;
    steps[index] = { id, text, status: item.status ?? old?.status ?? "pending", position: event.position };
    indexes.set(id, index);
  }
  const kept = new Set(
    [...steps.filter(isOpen), ...steps.filter((step) => !isOpen(step)).reverse()].slice(0, MAX_STEPS),
  );
  return steps.filter((step) => kept.has(step));
}

export function isOpen({ status }: PlanStep): boolean {
  return status === "pending" || status === "in_progress";
}
