import { type ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { writeDurably } from "@agent-continuity/home/durable-write";
import type { Call } from "../transport/call.ts";
import { isOutage } from "../transport/failures.ts";
import { type Batch, inBatches, lateWrite } from "./batches.ts";
import { removeFile } from "./folders.ts";
import { type PendingRecord, pendingRecords, setAside } from "./pending.ts";
import { type Destination, encodeLine, isMeantFor } from "./record.ts";

export interface Drained {
  recovered: number;
  /** How many the store refused, and so were set aside. */
  refused: number;
  /** Why some records for this store are still pending. */
  stoppedBy?: ContinuityError;
}

/** A record that has made the store fail for this long is the likely cause, and must stop blocking those behind it. */
const MAX_FAILING_MS = 10 * 60_000;

/**
 * Delivers a store's records in the order written. It takes no lock: every record has its id, and none is sent before
 * the one ahead is confirmed, so any number of processes can do this at once with the same result.
 */
export async function drain(home: string, destination: Destination, call: Call): Promise<Drained> {
  let recovered = 0;
  let refused = 0;

  async function deliver(batch: Batch): Promise<void> {
    try {
      const { operation, input } = lateWrite(batch);
      await call(operation, input);
      recovered += batch.filter(({ file }) => removeFile(file)).length;
    } catch (error) {
      if (!isContinuityError(error) || concernsEveryRecord(error)) throw error;
      if (batch.length > 1) {
        for (const pending of batch) await deliver([pending]);
      } else {
        settleRefused(home, batch[0], error);
        refused += 1;
      }
    }
  }

  try {
    for (const batch of inBatches(recordsFor(home, destination))) await deliver(batch);
    return { recovered, refused };
  } catch (error) {
    if (!isContinuityError(error)) throw error;
    return { recovered, refused, stoppedBy: error };
  }
}

function* recordsFor(home: string, destination: Destination): Generator<PendingRecord> {
  for (const pending of pendingRecords(home)) {
    if (isMeantFor(pending.record.destination, destination)) yield pending;
  }
}

function concernsEveryRecord(error: ContinuityError): boolean {
  return error.code === "unauthenticated" || (error.code !== "internal" && isOutage(error));
}

function settleRefused(home: string, pending: PendingRecord, error: ContinuityError): void {
  const { file, record } = pending;
  const failingMs = record.failing_since ? Date.now() - Date.parse(record.failing_since) : 0;
  if (error.code !== "internal" || failingMs > MAX_FAILING_MS) return setAside(home, pending, error);
  if (!record.failing_since) writeDurably(file, encodeLine({ ...record, failing_since: new Date().toISOString() }));
  throw error;
}
