import type { Outcome, Write } from "../history.ts";
import type { Evidence, Findings } from "./evidence.ts";
import { type EventRow, groupBy, placeOf } from "./rows.ts";

/** The stored copies of each text. */
type Messages = Map<string, EventRow[]>;

export function* checkWrites({ events, history }: Evidence): Findings {
  const stored = events.filter(({ type }) => type.startsWith("message."));
  const messages = groupBy(stored, ({ body }) => JSON.parse(body).text);
  for (const write of history.writes) yield* checkWrite(write, messages);
  yield* checkOrder(history.writes, messages);

  const written = new Set(history.writes.flatMap(({ texts }) => texts));
  for (const text of messages.keys()) if (!written.has(text)) yield ["never written", text];

  const branchIds = new Set(events.map(({ branch_id }) => branch_id));
  for (const { branch_id, outcome } of history.forks) yield* checkOutcome(branch_id, outcome, branchIds.has(branch_id));
  for (const surprise of history.surprises) yield ["unexpected answer", surprise];
}

export function* checkOutcome(what: string, outcome: Outcome, isStored: boolean): Findings {
  if (outcome === "acknowledged" && !isStored) yield ["lost", what];
  if (outcome === "refused" && isStored) yield ["refused but stored", what];
}

function* checkWrite({ texts, outcome, places }: Write, messages: Messages): Findings {
  for (const [index, text] of texts.entries()) {
    const [stored, repeat] = messages.get(text) ?? [];
    const told = places?.[index];
    yield* checkOutcome(text, outcome, stored !== undefined);
    if (repeat) yield ["repeated", text];
    if (stored && told && placeOf(stored) !== placeOf(told)) yield ["misplaced", text];
  }
  if (new Set(texts.map((text) => messages.has(text))).size > 1) yield ["half stored", texts[0]!];
}

/** A write that was given up on may land at any later time, so only acknowledged ones have an order. */
function* checkOrder(writes: Write[], messages: Messages): Findings {
  const acknowledged = writes.filter(({ outcome }) => outcome === "acknowledged");
  for (const own of groupBy(acknowledged, ({ writer, session_id }) => `${writer} ${session_id}`).values()) {
    let previous: EventRow | undefined;
    for (const event of own.flatMap(({ texts }) => texts).flatMap((text) => messages.get(text)?.[0] ?? [])) {
      if (previous && !comesAfter(event, previous)) yield ["reordered", placeOf(event)];
      previous = event;
    }
  }
}

function comesAfter(event: EventRow, other: EventRow): boolean {
  return event.branch_id === other.branch_id ? event.position > other.position : event.epoch >= other.epoch;
}
