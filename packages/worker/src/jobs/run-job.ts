import { projectBranch } from "@agent-continuity/store/projections/project";
import { compactSession } from "@agent-continuity/store/projections/compact";
import { runScheduledRetention } from "@agent-continuity/store/retention/prune";
import { sweepCursors } from "@agent-continuity/store/search/cursors";
import type { Store } from "@agent-continuity/store/store";
import type { Job } from "./job.ts";

/** Does one bounded step, and gives the jobs that follow: a long branch goes to the back of the queue. */
export async function runJob(store: Store, job: Job): Promise<Job[]> {
  switch (job.kind) {
    case "project":
      return (await projectBranch(store, job.branch)) ? [job] : [];
    case "compact":
      await compactSession(store, job.session_id);
      return [];
    case "retain":
      await sweepCursors(store);
      await runScheduledRetention(store);
      return [];
  }
}
