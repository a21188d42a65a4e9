// Everything that `continue` does before the agent starts, in an order that lets a refusal leave things as they were.
import type { Agent, AgentWith } from "@agent-continuity/agents/agent";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { findRepository } from "@agent-continuity/workspace/repository";
import { expectReturns, readConversation } from "../ingest/conversations.ts";
import { isOnPath } from "../on-path.ts";
import { textPacket } from "../text-packet.ts";
import { type BranchRef, type BranchState, branchState, leaseInTheWay, takeLease } from "../live/leases.ts";
import { workFolder } from "../ingest/local-transcripts.ts";
import { pickUp } from "./pick-up.ts";
import { bringWork, recordWork } from "../work/work.ts";

export interface ContinueRequest {
  sessionId?: string | undefined;
  branch?: string | undefined;
  agent: AgentWith<"launcher">;
  agentArgs: string[];
  cwd: string;
  apply: boolean;
  worktree?: string | undefined;
  force: boolean;
  /** Take no lease, and change no file. The chosen conversation is still recorded, since the packet is made from it. */
  dryRun: boolean;
  budgetTokens?: number | undefined;
  warn: (message: string) => void;
}

export interface Continuation extends BranchRef {
  session: SessionView;
  /** Why this session, if the user did not name it. */
  reason: string | null;
  agent: AgentWith<"launcher">;
  /** Where the agent starts. */
  cwd: string;
  applied: Awaited<ReturnType<typeof bringWork>>;
  packet: string;
  agentArgs: string[];
}

/** Linux takes at most 128 KiB in one argument. */
const MAX_PACKET_BYTES = 100_000;

export async function planContinuation(client: Client, request: ContinueRequest): Promise<Continuation> {
  const { agent, force, dryRun } = request;
  if (!dryRun) assertInstalled(agent);
  const { session, reason } = await pickUp(client, request.cwd, request.sessionId);
  const state = await branchState(client, session.session_id, request.branch);
  if (!force) assertFree(client.home, state);

  const { session_id, branch_id } = state;
  const { applied, isHere } = await settleWork(client, state, request);
  const cwd = request.worktree !== undefined && applied && !dryRun ? applied.root : request.cwd;
  if (!dryRun) {
    expectReturns(client.home, session_id);
    await takeLease(client, state, agent.name, force);
  }
  const packet = await textPacket(client, {
    session_id,
    branch: branch_id,
    budget_tokens: request.budgetTokens,
    max_bytes: MAX_PACKET_BYTES,
    head_commit: applied?.head ?? findRepository(cwd)?.head ?? undefined,
    notice: isHere ? "The work so far is already in this working tree." : undefined,
  });
  return { session_id, branch_id, session, reason, agent, cwd, applied, packet, agentArgs: request.agentArgs };
}

function assertInstalled({ title, executable }: Agent): void {
  if (isOnPath(executable, process.env)) return;
  throw new ContinuityError("not_found", `${title} is not installed: there is no ${executable} on your PATH.`, {
    hint: "Install it, or choose another agent with --with.",
  });
}

function assertFree(home: string, state: BranchState): void {
  const lease = leaseInTheWay(home, state);
  if (lease === null) return;
  const holder = `${lease.user} (${lease.agent})`;
  throw new ContinuityError(
    "lease_held",
    `${holder} is working on this branch, with a lease until ${lease.expires_at}.`,
    {
      hint:
        lease.user === state.user
          ? "Stop that agent, or take over with --force."
          : "Ask for a handoff, or take over with --force.",
    },
  );
}

/** Brings the recorded work here; or, if the last agent worked in this very tree, records what it left. */
async function settleWork(client: Client, state: BranchState, request: ContinueRequest) {
  const { cwd, worktree, dryRun, warn } = request;
  const workedHere = lastWorkedIn(client.home, state) === workFolder(cwd);
  if (workedHere && !dryRun) {
    await recordWork(client, state, cwd).catch((error: unknown) => {
      if (!isContinuityError(error) || request.apply) throw error;
      warn(`The work in this tree was not recorded. ${error.message}`);
    });
  }
  if (!request.apply) return { applied: null, isHere: workedHere };

  const applied = await bringWork(client, state, cwd, { worktree, dryRun });
  if (applied === null && worktree !== undefined) {
    throw new ContinuityError("not_found", "This session has no recorded work to put in a new work tree.", {
      hint: "Leave out --worktree, or ask its author to run `agent-continuity handoff` in their clone.",
    });
  }
  if (applied === null) warn("This session has no recorded work, so there is nothing to apply.");
  return { applied, isHere: applied !== null };
}

function lastWorkedIn(home: string, { runs, user }: BranchState): string | null {
  const last = runs.at(-1);
  if (last?.user !== user || !last.source?.conversation_id) return null;
  const conversation = readConversation(home, { agent: last.agent, conversationId: last.source.conversation_id });
  return conversation && workFolder(conversation.cwd);
}
