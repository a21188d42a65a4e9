import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";

type Files = Pick<WorkspaceView, "base_commit" | "changed_files" | "changes">;

/** As the diff has them: a rename is one file, and a history without a remote begins with the task. */
export function fileCount({ base_commit, changed_files, changes }: Files): number {
  if (base_commit === null && changes) return changes.length;
  const formerNames = new Set(changes?.map(({ from }) => from));
  return changed_files.filter((path) => !formerNames.has(path)).length;
}
