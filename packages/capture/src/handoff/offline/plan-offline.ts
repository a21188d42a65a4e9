// Carries a team's task on while its server is away, if this machine holds the latest of it that it knows of.
import type { Client } from "@agent-continuity/client/client";
import { emptyCheckpoint, foldEvents } from "@agent-continuity/core/checkpoint/fold";
import { ContinuityError } from "@agent-continuity/core/errors";
import { CURSOR_PLACEHOLDER } from "@agent-continuity/core/expand/cursor";
import { LIMITS } from "@agent-continuity/core/limits";
import { buildPacket } from "@agent-continuity/core/packet/packet";
import { mainBranchId } from "@agent-continuity/core/session/session";
import { countTokens } from "@agent-continuity/core/tokens/count";
import type { TextPacket } from "@agent-continuity/core/wire/budget";
import { findRepository } from "@agent-continuity/workspace/repository";
import { type Conversation, isWorking, readConversation } from "../../ingest/conversations.ts";
import { type LocalTranscript, transcriptsOfSession } from "../../ingest/local-transcripts.ts";
import { titleOf } from "../../ingest/titles.ts";
import { addToBacklog, readBacklog } from "../../live/backlog.ts";
import type { BranchRef } from "../../work/leases.ts";
import type { Task } from "../find-task.ts";
import type { Continuation, ContinueRequest } from "../continuation.ts";
import { type KeptPacket, keptPacket } from "./kept-packet.ts";
import { asLog, type Happening, localHistory } from "./local-history.ts";

/** Beside a kept packet, it must still fit in one argument. */
const MAX_BYTES = 50_000;
/** It offers commands with ids and positions that only the server's own packet could give. */
const CLOSING = /\n## About this packet\n[^]*(?=\n\[end of)/;

type Request = ContinueRequest & { budgetTokens: number };

export async function planOffline(task: Task, request: Request, outage: ContinuityError): Promise<Continuation> {
  const { client, session_id, reason } = task;
  const { agent, text, dryRun, warn } = request;
  const all = (await transcriptsOfSession(client.home, session_id, { cwd: request.cwd })).toReversed();
  const recordOf = (source: LocalTranscript | undefined) => (source ? readConversation(client.home, source) : null);
  const kept = keptPacket(client.home, session_id);
  const [latest, record] = [all.at(-1), recordOf(all.at(-1))];
  const branch_id = record?.link?.branch_id ?? kept?.branch_id ?? mainBranchId(session_id);
  const branch = { session_id, branch_id };
  const sources = all.filter((source) => (recordOf(source)?.link?.branch_id ?? branch_id) === branch_id);
  const history = await localHistory(client, session_id, sources);
  const cwd = request.isSwitch ? request.cwd : (record?.cwd ?? latest?.cwd ?? request.cwd);

  const obstacle = text === undefined && obstacleTo(request, { ...branch, cwd, latest, record, kept, history });
  if (obstacle) {
    const hint = `It cannot go on without the server, since ${obstacle}. ${outage.hint ?? ""}`.trim();
    throw new ContinuityError(outage.code, outage.message, { hint, cause: outage });
  }
  warn(`${outage.message} Going on from what this machine has, with no lease. The work is recorded once it is back.`);
  if (!dryRun) {
    if (latest && !readBacklog(client).some((run) => run.session_id === session_id))
      addToBacklog(client.home, {
        ...branch,
        store: client.store.address,
        agent: latest.agent,
        sources,
        atMs: Date.now(),
      });
  }
  const prompt = text ?? history.flatMap(({ fact }) => (fact.type === "message.user" ? fact.text : []))[0];
  const title = kept?.title ?? titleOf(prompt, agent.name, (words) => client.redactor().text(words));
  const earlier = kept?.branch_id === branch_id ? kept.text : "";
  const packet = packetOf(client, branch, { title, earlier, history, budgetTokens: request.budgetTokens });
  const settled = { cwd, place: null, head: null, applied: null, hasWork: false };
  return { ...settled, ...branch, client, session: { session_id, title }, reason, agent, packet, text };
}

interface Holdings extends BranchRef {
  cwd: string;
  latest: LocalTranscript | undefined;
  record: Conversation | null;
  kept: KeptPacket | null;
  history: Happening[];
}

function obstacleTo(request: Request, { branch_id, cwd, latest, record, kept, history }: Holdings): string | false {
  if (request.apply || request.worktree !== undefined) return "the recorded work is there";
  if ((request.branch ?? branch_id) !== branch_id) return "only the branch last used here is known";
  if (request.isSwitch) return history.length === 0 && !kept && "this machine has nothing of the task";
  if (!latest || history.length === 0) return "this clone has no transcript of the task";
  if ((record?.leftAtMs ?? 0) > Math.max(latest.updatedAt, kept?.atMs ?? 0))
    return "the task was handed on after it was last worked on here";
  const gitBranch = findRepository(cwd)?.branch;
  if (record?.gitBranch !== undefined && gitBranch !== record.gitBranch)
    return `its git branch, ${record.gitBranch}, is not checked out`;
  const isAtWork = record && isWorking(record) && history.at(-1)?.fact.type !== "run.finished";
  return Boolean(isAtWork) && !request.force && `${latest.agent} is still at work on it (--force goes on all the same)`;
}

interface Material {
  title: string;
  /** The server's last packet, or nothing. */
  earlier: string;
  history: Happening[];
  budgetTokens: number;
}

function packetOf(client: Client, branch: BranchRef, { title, earlier, history, budgetTokens }: Material): string {
  const tokensLeft = budgetTokens - countTokens(earlier);
  const [before, tokens] = tokensLeft >= LIMITS.minBudgetTokens ? [earlier, tokensLeft] : ["", budgetTokens];
  const notice =
    "The team's server is away, so this is made from the conversations on this machine alone." +
    (before && " The packet above is older, but is the server's own: its goal and rules hold unless changed here.");
  const situation = {
    sessionId: branch.session_id,
    branchId: branch.branch_id,
    hasBranches: false,
    title,
    status: "active" as const,
    now: new Date().toISOString(),
    lease: null,
    lateBranches: [],
    notice,
  };
  const checkpoint = foldEvents(emptyCheckpoint(), asLog(client, branch, history));
  const options = { kind: "resume", format: "text", budget: { tokens, bytes: MAX_BYTES } } as const;
  const { text } = buildPacket(checkpoint, situation, options).withCursor(CURSOR_PLACEHOLDER) as TextPacket;
  return before + text.replace(CLOSING, "");
}
