import { addedUsage, outcomeRemark } from "@agent-continuity/core/events/remarks";
import type { PlanItem } from "@agent-continuity/core/events/run-bodies";
import type { ShownEvent } from "./shown-event.ts";

/** One row of the timeline: an event, and with a tool's call its result. */
export interface Row {
  event: ShownEvent;
  result?: ShownEvent<"tool.returned">;
  /** On the row that ends a turn: what the turn's replies used, as far as they are in sight. */
  usage?: ShownEvent<"usage.reported"> | undefined;
}

/**
 * A result joins the call with its id, or without ids the latest call of its run that has none. Usage gets no row,
 * unless it is the `target` of a link.
 */
export function rowsOf(events: readonly ShownEvent[], target?: number, earlierPlan: readonly PlanItem[] = []): Row[] {
  const rows: Row[] = [];
  const used = new Map<string | null, Row["usage"]>();
  for (const event of withPlanTexts(events, earlierPlan)) {
    if (event.type === "usage.reported") {
      // One that an earlier import missed is not of this turn.
      if (event.follows === undefined) used.set(event.run_id, addedUsage(used.get(event.run_id), event));
      if (event.position !== target) continue;
    }
    const call = event.type === "tool.returned" && rows.findLast((row) => awaits(row, event));
    if (call) call.result = event;
    else rows.push({ event, usage: event.type === "run.finished" ? used.get(event.run_id) : undefined });
    if (event.type === "run.finished") used.delete(event.run_id);
  }
  return rows.filter((row, index) => !onlyChangesPlan(row, rows[index + 1]) || holds(row, target));
}

export function holds({ event, result }: Row, position?: number): boolean {
  return position !== undefined && (position === event.position || position === result?.position);
}

/** Such a call would only repeat the row after it. */
function onlyChangesPlan({ event, result }: Row, next?: Row): boolean {
  const isPlanning = event.type === "tool.called" && event.intent?.kind === "plan";
  return isPlanning && next?.event.type === "plan.updated" && !(result && outcomeRemark(result));
}

/** A change to the plan may name its items only by their ids. */
function withPlanTexts(events: readonly ShownEvent[], earlier: readonly PlanItem[]): ShownEvent[] {
  const texts = new Map(earlier.map(({ id, text }) => [id, text]));
  return events.map((event) => {
    if (event.type !== "plan.updated") return event;
    for (const { id, text } of event.items) if (id && text) texts.set(id, text);
    return { ...event, items: event.items.map((item) => ({ ...item, text: item.text ?? texts.get(item.id) })) };
  });
}

function awaits({ event, result }: Row, returned: ShownEvent<"tool.returned">): boolean {
  if (event.type !== "tool.called" || result) return false;
  return event.run_id === returned.run_id && event.call_id === returned.call_id;
}
