import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { copyCommit, isAncestor, listCommits } from "./commits.ts";
import type { EarlierWork } from "./earlier-work.ts";
import { type Git, GitRefusal } from "./git.ts";
import { CannotApply, someOf } from "./refusals.ts";
import { treeOf, type Work, writeTree } from "./trees.ts";

/**
 * What the work becomes on top of `onto`. It stays itself where that is a fast-forward, or where `onto` is only an
 * `earlier` state of it, since amended or rebased. Otherwise each step is replayed.
 */
export async function placeWork(
  git: Git,
  state: WorkspaceState,
  onto: string | null,
  earlier: EarlierWork[],
): Promise<Work> {
  const { base_commit: base, head_commit: head, tree } = state;
  const staged = state.staged_tree ?? (await treeOf(git, head));
  if (onto === null || (head !== null && (await isAncestor(git, onto, head)))) return { head, tree, staged };

  const copy = await copyInHistory(git, head, onto, [state, ...earlier]);
  if (copy === null && head !== null && earlier.some((work) => work.head_commit === onto))
    return { head, tree, staged };
  if (copy === null && base !== null && !(await isAncestor(git, base, onto))) {
    throw new CannotApply(`the commits here have diverged from its base commit, ${base}`, `Run \`git rebase ${base}\``);
  }

  let tip = onto;
  const known = [onto, copy].flatMap((commit) => (commit === null ? [] : [`^${commit}`]));
  for (const commit of head === null ? [] : await listCommits(git, ["--first-parent", head, ...known])) {
    const replayed = await replayStep(git, tip, commit.parents[0] ?? null, commit.id);
    const isAlreadyThere = replayed === (await treeOf(git, tip));
    if (!isAlreadyThere) tip = await copyCommit(git, commit.id, { tree: replayed, parents: [tip] });
  }
  return { head: tip, tree: await replayStep(git, tip, head, tree), staged: await replayStep(git, tip, head, staged) };
}

/** The commit in the work's history that stands for `onto`, which travelled as a copy or was itself made by a replay. */
async function copyInHistory(
  git: Git,
  head: string | null,
  onto: string,
  works: EarlierWork[],
): Promise<string | null> {
  for (const { original_head, head_commit: copy } of works) {
    if (original_head === onto && head !== null && copy !== null && (await isAncestor(git, copy, head))) return copy;
  }
  return null;
}

/** The tree of `onto` with the difference between `from` and `to` merged in. */
export async function replayStep(git: Git, onto: string, from: string | null, to: string): Promise<string> {
  const patch = await git.bytes(["diff-tree", "-p", "--binary", "--full-index", await treeOf(git, from), to]);
  await git.bytes(["read-tree", onto]);
  try {
    if (patch.length > 0) await git.bytes(["apply", "--cached", "--3way", "--whitespace=nowarn"], patch);
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    const files = [...error.said.matchAll(/^(?:U (.+)|error: (.+?): )/gm)].map((match) => match[1] ?? match[2] ?? "");
    throw new CannotApply(
      `it conflicts with the work here, in ${someOf([...new Set(files)])}`,
      "Take back what was changed here in those files",
    );
  }
  return writeTree(git);
}
