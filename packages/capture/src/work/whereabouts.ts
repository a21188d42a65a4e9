import type { WorkHistory } from "./history.ts";
import type { Place } from "./survey.ts";

/** A task's place, as it is shown. */
export interface Whereabouts {
  work_tree: string;
  folder: string;
  git_branch: string | null;
}

export function whereaboutsOf({ repository, folder, branch }: Place): Whereabouts {
  return { work_tree: repository.root, folder, git_branch: branch?.name ?? repository.branch };
}

/** A warning, if someone has worked since the latest work without having it. */
export function staleNotice({ session_id, records: [newest] }: WorkHistory): string | null {
  if (!newest?.stale) return null;
  return (
    `${newest.author} made later changes in a tree that lacked the latest work, and they are not part of it. ` +
    `See them with \`agent-continuity work diff ${session_id} --at ${newest.position}\`.`
  );
}
