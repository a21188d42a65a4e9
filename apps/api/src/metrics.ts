import { BriefCache } from "@agent-continuity/store/brief-cache";
import { laggingBranches } from "@agent-continuity/store/projections/lag";
import type { Store } from "@agent-continuity/store/store";
import { withinTime } from "@agent-continuity/worker/within-time";
import { Counter, Gauge, Histogram, Registry } from "prom-client";

export interface ServedRequest {
  method: string;
  /** The route's pattern, without ids. */
  route: string;
  status: number;
  ms: number;
}

export interface QueueReading {
  counts(): Promise<{ waiting: number; failed: number }>;
}

export interface Metrics {
  mediaType: string;
  countRequest(served: ServedRequest): void;
  render(): Promise<string>;
}

const APPEND_ROUTE = /\/runs\/:run_id\/events$/;
const READ_WITHIN_MS = 2000;

/** Anyone who reaches the port may read these, so no label names a user, a project or a session. */
export function createMetrics(store: Store, queue: QueueReading | undefined): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `agent_continuity_${name}`, help, registers: [registry] });
  const requests = new Counter({
    ...named("requests_total", "Requests served"),
    labelNames: ["method", "route", "status"],
  });
  const appendLatency = new Histogram({
    ...named("append_latency_seconds", "Time from an append's arrival to its reply"),
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
  });
  const lag = new Gauge(named("projection_lag_events", "Events that are not yet folded or indexed"));
  const lagging = new Gauge(named("projection_lag_branches", "Branches that have such events, up to 1,000"));
  const depth = new Gauge(named("queue_depth", "Jobs that wait to run or to be tried again"));
  const failed = new Gauge(named("failed_jobs", "Jobs that have used up their attempts within the last day"));
  const databaseUp = new Gauge(named("database_up", "1 if the database answered, else 0"));
  const queueUp = new Gauge(named("queue_up", "1 if the queue answered, else 0"));

  // Cached, so that scraping cannot be used to load the database.
  const refreshed = new BriefCache(async () => {
    const [branches, jobs] = await Promise.all([
      withinTime(READ_WITHIN_MS, laggingBranches(store)).catch(() => undefined),
      queue?.counts().catch(() => undefined),
    ]);
    databaseUp.set(branches ? 1 : 0);
    lag.set(branches?.reduce((sum, branch) => sum + branch.lag, 0) ?? Number.NaN);
    lagging.set(branches?.length ?? Number.NaN);
    queueUp.set(jobs ? 1 : 0);
    depth.set(jobs?.waiting ?? Number.NaN);
    failed.set(jobs?.failed ?? Number.NaN);
  });

  return {
    mediaType: registry.contentType,
    countRequest({ method, route, status, ms }) {
      requests.inc({ method, route, status });
      if (status === 200 && APPEND_ROUTE.test(route)) appendLatency.observe(ms / 1000);
    },
    async render() {
      await refreshed.get();
      return registry.metrics();
    },
  };
}
