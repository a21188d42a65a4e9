import { laggingBranches, sessionsToCompact } from "@agent-continuity/store/projections/lag";
import type { Store } from "@agent-continuity/store/store";
import { type Job, jobAfterAppend } from "./job.ts";

/** All the work that the database itself shows to be due, whatever became of the nudges. */
export async function overdueJobs(store: Store): Promise<Job[]> {
  const branches = await laggingBranches(store);
  const sessions = await sessionsToCompact(store);
  return [...branches.map(jobAfterAppend), ...sessions.map((session_id): Job => ({ kind: "compact", session_id }))];
}
