import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { listCommits } from "./commits.ts";
import type { Git } from "./git.ts";
import { assertNoHiddenEdits, assertNoOperationUnderway, assertNothingInTheWay } from "./obstacles.ts";
import { cannotApply, someOf } from "./refusals.ts";
import { placeWork } from "./replay.ts";
import type { Repository } from "./repository.ts";
import type { Scratch } from "./scratch.ts";
import { type Change, changesBetween, pathsOf, treeOf, withoutChanges } from "./trees.ts";
import type { Work } from "./withhold-secrets.ts";
import { snapshotFiles } from "./working-files.ts";

export interface ApplyPlan {
  from: Work;
  to: Work;
  commits: number;
  changes: Change[];
}

/** Works out the whole result, or refuses, before anything is changed. */
export async function planApply(
  repository: Repository,
  { files, git }: Scratch,
  state: WorkspaceState,
  mayStay: (path: string) => boolean,
): Promise<ApplyPlan> {
  assertNoOperationUnderway(repository);
  const staged = await files.records([
    "diff-index",
    "--cached",
    "--name-only",
    "-z",
    await treeOf(git, repository.head),
  ]);
  const from = { head: repository.head, tree: (await snapshotFiles(files)).tree };
  if (await isSource(git, from, state)) return { from, to: from, commits: 0, changes: [] };

  const placed = await placeWork(git, state, from.head);
  const headTree = await treeOf(git, from.head);
  const differences = await changesBetween(git, from.tree, placed.tree);
  const own = new Set(pathsOf(await changesBetween(git, headTree, from.tree)));
  const brought = new Set(pathsOf(await changesBetween(git, headTree, placed.tree)));
  // A local change that the work makes too is no obstacle, and is not among the differences.
  const local = differences.filter(({ path }) => own.has(path));
  const dirty = [...staged, ...pathsOf(local).filter((path) => brought.has(path) || !mayStay(path))];
  if (dirty.length > 0) {
    throw cannotApply(
      `this tree is dirty, with uncommitted changes in ${someOf([...new Set(dirty)])}`,
      "Commit them or run `git stash --include-untracked`",
    );
  }

  const changes = differences.filter(({ path }) => !own.has(path));
  assertNothingInTheWay(repository.root, changes);
  await assertNoHiddenEdits(files, changes);
  const to = { head: placed.head, tree: await withoutChanges(git, placed.tree, local) };
  return { from, to, commits: await countCommits(git, from.head, to.head), changes };
}

/** Whether this tree is the one that was captured. That has the withheld files too, and its commits had them. */
async function isSource(git: Git, here: Work, state: WorkspaceState): Promise<boolean> {
  const differing = pathsOf(await changesBetween(git, here.tree, state.tree));
  if (!differing.every((path) => state.withheld_files.includes(path))) return false;
  if (here.head === null || state.head_commit === null) return here.head === state.head_commit;
  const [ours, theirs] = await Promise.all([here.head, state.head_commit].map((id) => authorship(git, id)));
  return here.head === state.head_commit || (state.withheld_files.length > 0 && ours === theirs);
}

/** What a commit and its copy have in common. */
function authorship(git: Git, commit: string): Promise<string> {
  return git.text(["rev-list", "-1", "--no-commit-header", "--format=%ae %at %ct %s", commit, "--"]);
}

async function countCommits(git: Git, from: string | null, to: string | null): Promise<number> {
  if (to === null) return 0;
  return (await listCommits(git, from === null ? [to] : [to, `^${from}`])).length;
}
