import { type ErrorBody, isContinuityError } from "@agent-continuity/core/errors";
import type { Delivery } from "./delivery.ts";
import type { Drained } from "./spool/drain.ts";
import { readdress, retrySetAside, type SpoolStatus, spoolStatus } from "./spool/upkeep.ts";

export interface RecoveryOptions {
  /** Try again the records that a store refused. */
  retry?: boolean | undefined;
  /** Deliver to this client's store the records that wait for another address. */
  from?: string | undefined;
}

export interface Recovery extends SpoolStatus {
  recovered: number;
  /** Why records for this store are still pending. */
  stopped_by: ErrorBody["error"] | null;
}

export async function recover(home: string, delivery: Delivery, { retry, from }: RecoveryOptions): Promise<Recovery> {
  if (retry) retrySetAside(home);
  if (from !== undefined) readdress(home, from, { address: delivery.profile.destination.address });
  const { recovered, stoppedBy } = await delivery.recover().catch((error: unknown): Drained => {
    if (!isContinuityError(error)) throw error;
    return { recovered: 0, refused: 0, stoppedBy: error };
  });
  return { recovered, ...spoolStatus(home), stopped_by: stoppedBy?.toBody().error ?? null };
}
