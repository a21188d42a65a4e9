import type { Finding } from "../wire/maintenance.ts";
import { bodyDigest, eventHash, type StoredEvent } from "./chain.ts";

export type Flaw = Pick<Finding, "kind" | "message"> & { position: number };

/** The event before, or the point where a branch starts. */
export interface ChainPoint {
  position: number;
  hash: string;
}

/**
 * What is wrong with one stored event. `remainders` has, for each erased event, the digest that its latest erasure
 * committed to. Each event is judged against the stored hash before it, so one flaw does not taint all that follow.
 */
export function flawsOf(event: StoredEvent, previous: ChainPoint, remainders: ReadonlyMap<string, string>): Flaw[] {
  const { position } = event;
  const flaws: Flaw[] = [];
  if (position > previous.position + 1) {
    flaws.push(missingEvents(previous.position + 1, position - 1));
  } else if (eventHash(previous.hash, event) !== event.hash) {
    const message = `The event at position ${position} does not follow from the one before it: it was changed or moved.`;
    flaws.push({ kind: "broken_chain", position, message });
  }

  const remainder = remainders.get(event.event_id);
  if (
    bodyDigest(event.salt, event.body) !== (remainder ?? event.body_digest) ||
    event.erased !== (remainder !== undefined)
  ) {
    const message = `The body at position ${position} was changed or removed, and no erasure accounts for it.`;
    flaws.push({ kind: "changed_body", position, message });
  }
  return flaws;
}

export function missingEvents(first: number, last: number): Flaw {
  const which =
    first === last ? `The event at position ${first} is` : `The events at positions ${first} to ${last} are`;
  return { kind: "missing_event", position: first, message: `${which} missing.` };
}
