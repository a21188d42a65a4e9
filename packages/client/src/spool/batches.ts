import { LIMITS } from "@agent-continuity/core/limits";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import type { PendingRecord } from "./pending.ts";
import type { Write } from "./record.ts";

export type Batch = [PendingRecord, ...PendingRecord[]];

const MAX_BATCH_CHARACTERS = 2 * 1024 * 1024;

/** Groups neighbouring appends to one run, so that a long outage takes few requests to make up for. */
export function* inBatches(records: Iterable<PendingRecord>): Generator<Batch> {
  let open: { batch: Batch; key: string | null; events: number; size: number } | undefined;
  for (const pending of records) {
    const key = appendKey(pending.record);
    const events = eventsOf(pending.record).length;
    if (open && key !== null && open.key === key && fits(open.events + events, open.size + pending.size)) {
      open.batch.push(pending);
      open.events += events;
      open.size += pending.size;
      continue;
    }
    if (open) yield open.batch;
    open = { batch: [pending], key, events, size: pending.size };
  }
  if (open) yield open.batch;
}

function fits(events: number, characters: number): boolean {
  return events <= LIMITS.requestEvents && characters <= MAX_BATCH_CHARACTERS;
}

function appendKey({ input }: Write): string | null {
  return "events" in input ? JSON.stringify({ ...input, events: undefined }) : null;
}

function eventsOf({ input }: Write): NewEvent[] {
  return "events" in input ? input.events : [];
}

/** The one write that delivers a batch. Being late, it goes to a side branch if a lease is in its way. */
export function lateWrite(batch: Batch): Write {
  const { operation, input } = batch[0].record;
  if (operation === "createSession" || operation === "createBranch") return batch[0].record;
  if (operation === "beginRun") return { operation, input: { ...input, late: true } };
  const events = batch.flatMap(({ record }) => eventsOf(record));
  return { operation, input: { ...input, events, late: true } } as Write;
}
