import { twinId } from "@agent-continuity/core/ids";
import type { IngestRequest, Place } from "@agent-continuity/core/ingest/compare";
import type { Fork, Move } from "@agent-continuity/core/ingest/plan";
import { type Branch, sameHolder } from "@agent-continuity/core/session/branch";
import { liveLease } from "@agent-continuity/core/session/lease";
import { fork } from "../branches/fork.ts";
import { locateEvents } from "../log/locate.ts";
import type { SessionWriter } from "../log/writer.ts";
import { randomId } from "../random.ts";
import { branchForRun } from "../runs/admission.ts";
import { startRun } from "../runs/start-run.ts";

/** Makes a plan's moves. Whatever a lease keeps off its branch lands on a side branch, and is not refused. */
export async function carryOut(
  writer: SessionWriter,
  request: IngestRequest,
  moves: Move[],
  stored: ReadonlyMap<string, Place>,
  shared: Place | undefined,
): Promise<{ last: Place | undefined; added: string[] }> {
  const places = new Map(stored);
  const admitted = new Map<string, Branch>();
  const added: string[] = [];
  let last = shared;
  for (const move of moves) {
    if ("event" in move) {
      const {
        run_id,
        event: { event_id, at, ...fact },
      } = move;
      const branch = admitted.get(run_id) ?? (await admit(writer, run_id));
      const event = writer.append(branch, fact, { event_id, run_id, at });
      admitted.set(run_id, branch);
      places.set(event_id, event);
      added.push(event_id);
      if (move.kind === "append") last = event;
    } else {
      writer.nextEpoch();
      last = await (move.kind === "fork"
        ? branchOff(writer, move, places, last, request)
        : beginRun(writer, move, request));
      admitted.clear();
    }
  }
  return { last, added };
}

async function admit(writer: SessionWriter, runId: string): Promise<Branch> {
  return branchForRun(writer, (await writer.findRun(runId)) ?? writer.run(runId), true);
}

async function beginRun(
  writer: SessionWriter,
  { run_id, branch_id: branch, at }: Extract<Move, { kind: "begin_run" }>,
  { agent, model, cwd, work_tree, git_branch, conversation_id }: IngestRequest,
): Promise<Place> {
  const source = { kind: "transcript", conversation_id } as const;
  const start = { run_id, branch, at, late: true, agent, model, source, cwd, work_tree, git_branch };
  const { branch_id, position } = (await writer.findRun(run_id)) ?? (await startRun(writer, start));
  return { event_id: twinId("evt", run_id), branch_id, position, run_id };
}

async function branchOff(
  writer: SessionWriter,
  { branch_id, reason, event_id, before, at }: Fork,
  places: ReadonlyMap<string, Place>,
  left: Place | undefined,
  { session_id, agent }: IngestRequest,
): Promise<Place> {
  const [existing] = await locateEvents(writer.db, session_id, [twinId("evt", branch_id)]);
  if (existing) return existing;
  const point = places.get(event_id);
  if (!point) throw new Error(`A fork was planned at ${event_id}, which is not stored.`);
  const branch = await fork(writer, await writer.branch(point.branch_id), {
    branch_id,
    name: `${reason}-${branch_id.slice(3, 11)}`,
    position: point.position - (before ? 1 : 0),
    reason,
    switched: reason !== "subagent",
    at,
  });
  if (left && reason === "rewind") moveLease(writer, await writer.branch(left.branch_id), branch, agent);
  return { event_id: twinId("evt", branch_id), branch_id, position: branch.fork_position + 1, run_id: null };
}

/** An agent that goes back takes its lease along. */
function moveLease(writer: SessionWriter, from: Branch, to: Branch, agent: string): void {
  const { lease } = from;
  if (!lease || !liveLease(from, writer.now) || !sameHolder(lease, { user: writer.caller.user, agent })) return;
  writer.append(to, { type: "lease.acquired", lease_id: randomId("lease"), agent, ttl_seconds: lease.ttl_seconds });
  writer.append(from, { type: "lease.ended", lease_id: lease.lease_id, reason: "released" });
}
