// The user returns to a conversation that other agents have worked past.
import type { Client } from "@agent-continuity/client/client";
import type { RunView } from "@agent-continuity/core/wire/runs";
import { type Conversation, conversationsOf, updateConversation } from "../ingest/conversations.ts";
import { hasBriefing, MAX_BRIEFING_BYTES, postBriefing } from "./hook/outbox.ts";
import { type ConversationName, keyOf } from "../layout.ts";
import { textPacket } from "../text-packet.ts";
import { type BranchState, branchState, leaseInTheWay, takeLease } from "../work/leases.ts";

/** A window older than these is briefed all the same, a little later, when it asks. */
const MAX_PREPARED = 4;

/** Takes the lease back from the user's own idle agent, and briefs the conversation on what it missed. */
export async function welcomeBack(client: Client, conversation: Conversation): Promise<void> {
  const { link, agent, briefedOnRun } = conversation;
  if (!link) return;
  const state = await branchState(client, link.session_id, link.branch_id);
  const missed = missedRuns(state, conversation);
  const isOwn = state.lease?.user === state.user && state.lease.agent === agent;
  const obstacle = isOwn ? null : leaseInTheWay(client.home, state);
  if (!isOwn && !obstacle && (missed.length > 0 || state.lease)) {
    await takeLease(client, state, agent);
    updateConversation(client.home, conversation, { leased: true });
  }

  // The hook may have handed over the briefing that was prepared for it, while the store was away.
  const wasTold = briefedOnRun === missed.at(-1)?.run_id && !hasBriefing(client.home, conversation);
  const remark = obstacle
    ? `${obstacle.user} is still working on it with ${obstacle.agent}, so your work is recorded on a side branch.`
    : "";
  if (!wasTold) await briefOnMissedRuns(client, conversation, missed, remark);
}

/**
 * Briefs the session's other conversations on this machine ahead of their next prompt. That may be hours off, when the
 * daemon has long exited, and a hook never waits for it to start.
 */
export async function prepareReturns(client: Client, state: BranchState, latest: ConversationName): Promise<void> {
  const others = conversationsOf(client.home, state.session_id).filter(
    (other) => other.link?.branch_id === state.branch_id && keyOf(other) !== keyOf(latest),
  );
  for (const other of others.toSorted((a, b) => b.seenAtMs - a.seenAtMs).slice(0, MAX_PREPARED)) {
    await briefOnMissedRuns(client, other, missedRuns(state, other));
    updateConversation(client.home, other, { newsAtMs: Date.now() });
  }
}

/** The runs that began after the conversation's own latest. */
export function missedRuns({ runs }: BranchState, { agent, conversationId }: ConversationName): RunView[] {
  const own = runs.findLastIndex((run) => run.agent === agent && run.source?.conversation_id === conversationId);
  return own < 0 ? [] : runs.slice(own + 1);
}

async function briefOnMissedRuns(client: Client, conversation: Conversation, missed: RunView[], remark = "") {
  const [first] = missed;
  if (!first) return;
  const packet = await textPacket(client, {
    session_id: first.session_id,
    branch: first.branch_id,
    since: first.position - 1,
    max_bytes: MAX_BRIEFING_BYTES,
    notice: `Others have worked on this task since your last turn, so files may have changed. ${remark}`.trim(),
  });
  postBriefing(client.home, conversation, packet);
  updateConversation(client.home, conversation, { briefedOnRun: missed.at(-1)?.run_id });
}
