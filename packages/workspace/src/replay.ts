import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { copyCommit, isAncestor, listCommits } from "./commits.ts";
import { type Git, GitRefusal } from "./git.ts";
import { cannotApply, someOf } from "./refusals.ts";
import { treeOf } from "./trees.ts";
import type { Work } from "./withhold-secrets.ts";

/** What the work becomes on top of `onto`: itself where that is a fast-forward, else a replay of each step. */
export async function placeWork(git: Git, state: WorkspaceState, onto: string | null): Promise<Work> {
  const { base_commit: base, head_commit: head, tree } = state;
  if (onto === null || (head !== null && (await isAncestor(git, onto, head)))) return { head, tree };
  if (base !== null && !(await isAncestor(git, base, onto))) {
    throw cannotApply(`HEAD has diverged from its base commit, ${base}`, "Merge or check out that commit");
  }

  let tip = onto;
  for (const commit of head === null ? [] : await listCommits(git, ["--first-parent", head, `^${onto}`])) {
    const replayed = await replayStep(git, tip, commit.parents[0] ?? null, commit.id);
    const isAlreadyThere = replayed === (await treeOf(git, tip));
    if (!isAlreadyThere) tip = await copyCommit(git, commit.id, { tree: replayed, parents: [tip] });
  }
  return { head: tip, tree: await replayStep(git, tip, head, tree) };
}

/** The tree of `onto` with the difference between `from` and `to` merged in. */
async function replayStep(git: Git, onto: string, from: string | null, to: string): Promise<string> {
  const patch = await git.bytes(["diff-tree", "-p", "--binary", "--full-index", await treeOf(git, from), to]);
  await git.bytes(["read-tree", onto]);
  try {
    if (patch.length > 0) await git.bytes(["apply", "--cached", "--3way", "--whitespace=nowarn"], patch);
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    const files = [...error.said.matchAll(/^(?:U (.+)|error: (.+?): )/gm)].map((match) => match[1] ?? match[2] ?? "");
    throw cannotApply(
      `it conflicts with the commits here, in ${someOf([...new Set(files)])}`,
      "Check out the work's base commit",
    );
  }
  return git.text(["write-tree"]);
}
