import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import type { Client } from "@agent-continuity/client/client";
import { type SpoolStatus, spoolStatus } from "@agent-continuity/client/spool/upkeep";
import { isContinuityError } from "@agent-continuity/core/errors";
import { type Finding, problemFrom } from "./finding.ts";

export interface ServerStatus {
  /** Null when the settings that choose a store cannot be read. */
  address: string | null;
  reachable: boolean;
  user: string | null;
}

export const NO_SERVER: ServerStatus = { address: null, reachable: false, user: null };
export const NO_SPOOL: SpoolStatus = { pending: 0, set_aside: 0, pending_for: {}, set_aside_records: [] };

const SERVER_FIX = "Check that the server runs, and its URL. Until then, new records wait in the spool.";

export async function checkServer(client: Client): Promise<Finding<ServerStatus>> {
  const { address, kind } = client.store;
  try {
    return { status: { address, reachable: true, user: (await client.whoami()).user }, problems: [] };
  } catch (error) {
    const problem = problemFrom(error, SERVER_FIX);
    // The usual hint of an outage is to run `doctor`.
    if (problem.fix.includes("doctor"))
      problem.fix = kind === "remote" ? SERVER_FIX : "Run `agent-continuity daemon stop`.";
    const reachable = isContinuityError(error, "unauthenticated", "denied", "rate_limited");
    return { status: { address, reachable, user: null }, problems: [problem] };
  }
}

export function checkSpool(home: string): Finding<SpoolStatus> {
  const status = spoolStatus(home);
  const problems: Problem[] = Object.entries(status.pending_for).map(([address, count]) => ({
    message: `Records in the spool wait for ${address}: ${count}.`,
    fix: "Run `agent-continuity recover` once that store answers.",
  }));
  const [first] = status.set_aside_records;
  if (first) {
    problems.push({
      message: `Records were set aside: ${status.set_aside}. The first is ${first.file}: ${first.message}`,
      fix: "Deal with the cause, then run `agent-continuity recover --retry`.",
    });
  }
  return { status, problems };
}
