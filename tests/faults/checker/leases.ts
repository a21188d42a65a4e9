// Every writer in the harness has an agent name of its own, so here that name stands for the holder.
import type { Evidence, Findings } from "./evidence.ts";
import { branchesOf, type EventRow, placeOf } from "./rows.ts";
import { checkOutcome } from "./writes.ts";

interface Run {
  agent: string;
  epoch: number;
}

interface Lease {
  agent: string;
  lease_id: string;
  ttl_seconds: number;
  renewedMs: number;
}

export function* checkLeases({ events, history }: Evidence): Findings {
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted);
  const runs = new Map(
    ofType("run.started").map(({ run_id, body, epoch }) => [run_id, { ...JSON.parse(body), epoch }]),
  );
  const forced = new Set(history.leases.filter(({ force }) => force).map(({ lease_id }) => lease_id));
  for (const own of branchesOf(events)) {
    yield* checkHolders(own, runs);
    yield* checkTakeovers(own, forced);
  }

  const name = (branchId: string, { agent, lease_id }: { agent: string; lease_id: string }) =>
    `${lease_id} of ${agent} on ${branchId}`;
  const granted = new Set(ofType("lease.acquired").map(({ branch_id, body }) => name(branch_id, JSON.parse(body))));
  for (const request of history.leases) {
    const lease = name(request.branch_id, request);
    yield* checkOutcome(lease, request.outcome, granted.has(lease));
  }
}

function* checkHolders(own: EventRow[], runs: Map<string | null, Run>): Findings {
  let lease: Lease | undefined;
  /** The epoch at which each agent last lost the lease. */
  const fences = new Map<string, number>();
  for (const event of own) {
    const [body, nowMs, run] = [JSON.parse(event.body), event.recorded_at.getTime(), runs.get(event.run_id)];
    if (event.type === "lease.acquired") {
      if (lease && lease.agent !== body.agent) yield ["two holders", placeOf(event)];
      lease = { ...body, renewedMs: nowMs };
    } else if (event.type === "lease.ended" && lease) {
      const isLive = nowMs < lease.renewedMs + lease.ttl_seconds * 1000;
      if (body.reason === "expired" && isLive) yield ["expired early", placeOf(event)];
      if (body.reason !== "released") fences.set(lease.agent, event.epoch);
      lease = undefined;
    } else if (run) {
      if (run.epoch < (fences.get(run.agent) ?? 0)) yield ["written past the fence", placeOf(event)];
      if (lease?.agent === run.agent) lease.renewedMs = nowMs;
      else if (lease) yield ["written past the holder", placeOf(event)];
    }
  }
}

function* checkTakeovers(own: EventRow[], forced: Set<string>): Findings {
  for (const [index, event] of own.entries()) {
    if (event.type !== "lease.ended" || JSON.parse(event.body).reason !== "taken_over") continue;
    const successor = JSON.parse(own[index + 1]?.body ?? "{}").lease_id;
    if (!forced.has(successor)) yield ["taken without force", placeOf(event)];
  }
}
