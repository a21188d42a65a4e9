import type { ShownEvent } from "./shown-event.ts";

/** One row of the timeline: an event, and with a tool's call its result. */
export interface Row {
  event: ShownEvent;
  result?: ShownEvent<"tool.returned">;
}

/** A result joins the call with its id, or without ids the latest call of its run that has none. */
export function rowsOf(events: readonly ShownEvent[]): Row[] {
  const rows: Row[] = [];
  for (const event of events) {
    const call = event.type === "tool.returned" && rows.findLast((row) => awaits(row, event));
    if (call) call.result = event;
    else rows.push({ event });
  }
  return rows;
}

function awaits({ event, result }: Row, returned: ShownEvent<"tool.returned">): boolean {
  if (event.type !== "tool.called" || result) return false;
  return event.run_id === returned.run_id && event.call_id === returned.call_id;
}
