import { contract } from "@agent-continuity/core/wire/contract";
import { ENDPOINTS, type Operation } from "@agent-continuity/core/wire/endpoints";
import { operations } from "@agent-continuity/store/operations";
import type { Store } from "@agent-continuity/store/store";
import type { Route } from "../http/route.ts";

const APPENDS = new Set<Operation>(["appendEvents", "appendToRun", "ingest"]);
/** Work is packed and unpacked in memory, where it may be far larger than in its request. */
const WORK_OPERATIONS = new Set<Operation>(["recordWorkspace", "screenWorkspace", "getWorkspace"]);

/** What `list`, `resume` and their like are made of. They go before an import, a restore or a job. */
const QUICK_READS = new Set<Operation>([
  "whoami",
  "getSettings",
  "listSessions",
  "getSession",
  "completeId",
  "listRuns",
  "listBranches",
  "getCheckpoint",
  "probe",
  "resume",
]);

function routeFor(name: Operation): Route {
  return {
    name,
    endpoint: ENDPOINTS[name],
    ...contract[name],
    sharesCommits: APPENDS.has(name),
    isBulky: ({ content, content_base64 }) => WORK_OPERATIONS.has(name) && Boolean(content ?? content_base64),
    handle({ api: { store }, caller, input }) {
      // The input was validated by this same operation's schema, which the types cannot follow across a union.
      const run = (on: Store): Promise<unknown> => operations[name](on, caller, input as never);
      return QUICK_READS.has(name) ? store.scheduling.readFirst((db) => run({ ...store, db })) : run(store);
    },
  };
}

/** One route for each operation of the contract. */
export const operationRoutes: Route[] = (Object.keys(ENDPOINTS) as Operation[]).map(routeFor);
