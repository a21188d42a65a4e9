import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { type Finding, problemFrom } from "./finding.ts";

export interface ServerStatus {
  /** Null when the settings that choose a store cannot be read. */
  address: string | null;
  reachable: boolean;
  user: string | null;
  store_id: string | null;
}

export const NO_SERVER: ServerStatus = { address: null, reachable: false, user: null, store_id: null };

const SERVER_FIX = "Check that the server runs, and its URL. Until then, new records wait in the spool.";

export async function checkServer(client: Client): Promise<Finding<ServerStatus>> {
  const { address, kind } = client.store;
  try {
    const { user, store_id } = await client.whoami();
    return { status: { address, reachable: true, user, store_id }, problems: [] };
  } catch (error) {
    const problem = problemFrom(error, SERVER_FIX);
    // The usual hint of an outage is to run `doctor`.
    if (problem.fix.includes("doctor"))
      problem.fix = kind === "remote" ? SERVER_FIX : "Run `agent-continuity daemon stop`.";
    const reachable = isContinuityError(error, "unauthenticated", "denied", "rate_limited");
    return { status: { address, reachable, user: null, store_id: null }, problems: [problem] };
  }
}
