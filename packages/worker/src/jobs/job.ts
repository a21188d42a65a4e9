import type { BranchRef } from "@agent-continuity/store/store";

/** A job holds ids only, and is safe to run twice or beside its twin. */
export type Job = { kind: "project"; branch: BranchRef } | { kind: "compact"; session_id: string } | { kind: "retain" };

/** Equal for jobs that would do the same work. */
export function jobKey(job: Job): string {
  if (job.kind === "retain") return job.kind;
  if (job.kind === "compact") return `${job.kind}-${job.session_id}`;
  return `${job.kind}-${job.branch.session_id}-${job.branch.branch_id}`;
}

export function jobAfterAppend({ session_id, branch_id }: BranchRef): Job {
  return { kind: "project", branch: { session_id, branch_id } };
}
