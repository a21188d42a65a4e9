import type { ShownEvent } from "./shown-event.ts";

/** One row of the timeline: an event, and with a tool's call its result. */
export interface Row {
  event: ShownEvent;
  result?: ShownEvent<"tool.returned">;
}

/** A result joins the call with its id, or without ids the latest call of its run that has none. */
export function rowsOf(events: readonly ShownEvent[]): Row[] {
  const rows: Row[] = [];
  for (const event of withPlanTexts(events)) {
    const call = event.type === "tool.returned" && rows.findLast((row) => awaits(row, event));
    if (call) call.result = event;
    else rows.push({ event });
  }
  return rows;
}

/** A change to the plan may name its items only by their ids. */
function withPlanTexts(events: readonly ShownEvent[]): ShownEvent[] {
  const texts = new Map<string | undefined, string>();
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
