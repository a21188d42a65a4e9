import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { LeaseView } from "@agent-continuity/core/wire/branches";
import type { RunView } from "@agent-continuity/core/wire/runs";
import { isWorking, readConversation } from "../ingest/conversations.ts";

export interface BranchRef {
  session_id: string;
  branch_id: string;
}

/** Who has worked on a branch, and who holds it. */
export interface BranchState extends BranchRef {
  /** The caller. */
  user: string;
  lease: LeaseView | null;
  /** Oldest first. */
  runs: RunView[];
}

/** `branch` is a name, an id or the start of one. Without it, the caller's current branch is meant. */
export async function branchState(client: Client, session_id: string, branch?: string): Promise<BranchState> {
  const [{ user }, { branches, current_branch_id }, { runs }] = await Promise.all([
    client.whoami(),
    client.listBranches({ session_id }),
    client.listRuns({ session_id }),
  ]);
  const wanted = branch ?? current_branch_id;
  const begun = branches.filter(({ branch_id }) => wanted.startsWith("br_") && branch_id.startsWith(wanted));
  const found = branches.find(({ name }) => name === wanted) ?? (begun.length === 1 ? begun[0] : undefined);
  if (!found) {
    throw new ContinuityError("not_found", `The session has no branch ${JSON.stringify(wanted)}.`, {
      hint: `See \`agent-continuity branch-list ${session_id}\`.`,
    });
  }
  const { branch_id, lease } = found;
  return { session_id, branch_id, user, lease, runs: runs.filter((run) => run.branch_id === branch_id) };
}

/** The lease, if it is a colleague's, or if the caller's own agent that holds it is still at work. */
export function leaseInTheWay(home: string, { user, lease, runs }: BranchState): LeaseView | null {
  if (lease === null || lease.user !== user) return lease;
  const run = runs.findLast((candidate) => candidate.user === user && candidate.agent === lease.agent);
  return run && isAtWork(home, run) ? lease : null;
}

/** A transcript does not say when its window was closed, so such a run is at work only while its hooks say so. */
function isAtWork(home: string, { status, agent, source }: RunView): boolean {
  if (source?.kind !== "transcript") return status === "running";
  const conversation = readConversation(home, { agent, conversationId: source.conversation_id ?? "" });
  return conversation !== null && isWorking(conversation);
}

/** One's own lease is released and not taken by force, which would fence off its runs for good. */
export async function takeLease(client: Client, state: BranchState, agent: string, force = false): Promise<void> {
  const { session_id, branch_id, user, lease } = state;
  if (!force && lease?.user === user && lease.agent !== agent) await giveUpLease(client, state, lease.agent);
  await client.acquireLease({ session_id, branch: branch_id, agent, force });
}

/** Does nothing if the lease has since gone to another holder. */
export async function giveUpLease(client: Client, { session_id, branch_id }: BranchRef, agent: string): Promise<void> {
  try {
    await client.releaseLease({ session_id, branch: branch_id, agent });
  } catch (error) {
    if (!isContinuityError(error, "lease_held", "conflict")) throw error;
  }
}
