import type { Client } from "@agent-continuity/client/client";
import type { Conversation } from "../ingest/conversations.ts";
import { isPaused, readConsent } from "../ingest/consent.ts";
import { branchState } from "../work/leases.ts";
import { missedRuns, prepareReturns } from "./missed-work.ts";
import { recordTurn } from "../work/record-work.ts";

/** At the end of a turn, leaves everything ready for another agent, since this one may not get another. */
export async function leaveReady(client: Client, conversation: Conversation): Promise<void> {
  const { link, cwd } = conversation;
  if (!link || isPaused(readConsent(client.home))) return;
  const state = await branchState(client, link.session_id, link.branch_id);
  if (state.lease && state.lease.user !== state.user) return;
  try {
    await recordTurn(client, state, cwd);
  } finally {
    if (missedRuns(state, conversation).length === 0) await prepareReturns(client, state, conversation);
  }
}
