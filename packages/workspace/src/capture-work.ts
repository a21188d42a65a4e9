import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { Git } from "./git.ts";
import { listObjects, parseObjects, readObjects } from "./objects.ts";
import { encodeParcel } from "./parcel.ts";
import type { Repository } from "./repository.ts";
import { withScratch } from "./scratch.ts";
import { assertCarriable } from "./size-limit.ts";
import { changesBetween, pathsOf, treeOf } from "./trees.ts";
import { findUnpushed, type Unpushed } from "./unpushed.ts";
import { findSecrets, type SecretFinder, withholdSecrets, type Work } from "./withhold-secrets.ts";
import { snapshotFiles } from "./working-files.ts";

export interface CapturedWork {
  state: WorkspaceState;
  /** Null when there is nothing to carry: no unpushed commit and no change. */
  content: Buffer | null;
}

/** Records the unpushed commits and the uncommitted changes. It writes nothing in the repository. */
export function captureWork(repository: Repository, finder: SecretFinder): Promise<CapturedWork> {
  return withScratch(repository, async ({ files, git }) => {
    const { head, branch } = repository;
    const { tree, nested } = await snapshotFiles(files);
    const unpushed = await findUnpushed(git, head);
    const { work, withheld, batch } = await gather(git, { head, tree }, unpushed, finder);

    const base = unpushed.bases[0] ?? null;
    const changed = pathsOf(await changesBetween(git, await treeOf(git, base), work.tree));
    const isEmpty = unpushed.commits.length === 0 && changed.length === 0;
    return {
      state: {
        base_commit: base,
        head_commit: work.head,
        tree: work.tree,
        git_branch: branch,
        unpushed_commits: unpushed.commits.length,
        changed_files: changed,
        withheld_files: [...withheld, ...nested].sort(),
      },
      content: isEmpty ? null : await encodeParcel(unpushed.bases, batch),
    };
  });
}

/** Reads the objects that will travel. The search for secrets covers exactly those. */
async function gather(
  git: Git,
  work: Work,
  { commits, bases }: Unpushed,
  finder: SecretFinder,
): Promise<{ work: Work; withheld: string[]; batch: Buffer }> {
  const listed = await listObjects(git, [work.head, work.tree], bases);
  assertCarriable(listed);
  const batch = await readObjects(git, listed);
  const objects = parseObjects(batch);
  if (objects === null) throw new Error("git did not return the objects that it listed.");
  const secrets = findSecrets(listed, objects, finder);
  if (secrets.size === 0) return { work, withheld: [], batch };

  const { withheld, ...clean } = await withholdSecrets(git, { ...work, commits }, secrets);
  const remaining = await listObjects(git, [clean.head, clean.tree], bases);
  if (remaining.some(({ id }) => secrets.has(id))) throw new Error("A secret could not be left out of the work.");
  return { work: clean, withheld, batch: await readObjects(git, remaining) };
}
