// Everything that `continue` does before the agent starts, in an order that lets a refusal leave things as they were.
import { isOutage } from "@agent-continuity/client/transport/failures";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { expectReturns } from "../ingest/conversations.ts";
import { textPacket } from "../text-packet.ts";
import {
  type BranchRef,
  type BranchState,
  branchState,
  giveUpLease,
  leaseInTheWay,
  takeLease,
} from "../work/leases.ts";
import type { Continuation, ContinueRequest } from "./continuation.ts";
import type { Task } from "./find-task.ts";
import { keepPacket } from "./offline/kept-packet.ts";
import { assertMayCarryOn } from "./permission.ts";
import { type Settled, settleWork } from "./settle-work.ts";

/** Linux takes at most 128 KiB in one argument. */
const MAX_PACKET_BYTES = 100_000;

/** More than `resume` gives by default, since the agent starts from this alone. */
export const CONTINUE_BUDGET_TOKENS = 4000;

export async function planContinuation(task: Task, given: ContinueRequest): Promise<Continuation> {
  const withoutServer = async (outage: unknown) => {
    if (!isOutage(outage) || task.client.store.kind !== "remote") throw outage;
    const request = { ...given, budgetTokens: given.budgetTokens ?? CONTINUE_BUDGET_TOKENS };
    return (await import("./offline/plan-offline.ts")).planOffline(task, request, outage);
  };
  return task.session ? plan(task, task.session, given).catch(withoutServer) : withoutServer(task.outage);
}

async function plan({ client, reason }: Task, session: SessionView, request: ContinueRequest): Promise<Continuation> {
  const { agent, text, force, budgetTokens = CONTINUE_BUDGET_TOKENS } = request;
  const state = await branchState(client, session.session_id, request.branch);
  const { session_id, branch_id } = state;
  const packetRequest = { session_id, branch: branch_id, budget_tokens: budgetTokens, max_bytes: MAX_PACKET_BYTES };
  await assertMayCarryOn(client, session);
  if (!force) assertFree(client.home, state);
  // A budget that the store refuses must fail now, and not once the files have changed.
  if (request.budgetTokens !== undefined) await textPacket(client, packetRequest);

  let isClaimed = false;
  async function claim(): Promise<void> {
    if (isClaimed) return;
    await takeLease(client, state, agent.name, force);
    isClaimed = true;
    expectReturns(client.home, session_id);
  }
  try {
    const onBranch = branchFlag(request.branch, state);
    const command = `agent-continuity continue ${session_id} --with ${agent.name}${onBranch}`;
    const mergeCommand = `agent-continuity work apply ${session_id}${onBranch} --merge`;
    const settled = await settleWork(client, state, session, { ...request, command, mergeCommand, claim });
    const packet = await textPacket(client, {
      ...packetRequest,
      head_commit: settled.head ?? undefined,
      work_in_tree: settled.hasWork,
      notice: noticeOf(request, settled),
    });
    if (client.store.kind === "remote" && !request.dryRun) {
      const budget_tokens = Math.max(LIMITS.minBudgetTokens, Math.floor(budgetTokens / 2));
      const short = await textPacket(client, { ...packetRequest, budget_tokens, max_bytes: MAX_PACKET_BYTES / 2 });
      keepPacket(client.home, state, session.title, short);
    }
    return { ...settled, client, session_id, branch_id, session, reason, agent, packet, text };
  } catch (error) {
    if (isClaimed) await giveUpLease(client, state, agent.name).catch(() => undefined);
    throw error;
  }
}

function branchFlag(typed: string | undefined, { branch_id }: BranchRef): string {
  return typed === undefined ? "" : ` --branch ${branch_id}`;
}

function noticeOf({ text }: ContinueRequest, { hasWork }: Settled): string | undefined {
  if (text !== undefined) return "This task is new. The user's request follows this packet.";
  return hasWork ? "The work so far is already in this working tree." : undefined;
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
