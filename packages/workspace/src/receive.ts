// Recorded work comes from someone else, and nothing in it is trusted.
import { ContinuityError } from "@agent-continuity/core/errors";
import { damagedWork, unpackWork } from "@agent-continuity/core/work/pack";
import type { CapturedWork } from "./capture-work.ts";
import { hasCommit } from "./commits.ts";
import { Git, GitRefusal } from "./git.ts";
import { contentAmong, type LfsContent } from "./lfs.ts";
import { listObjects, storeObjects } from "./objects.ts";
import { assertCarriable } from "./size-limit.ts";
import { ABSENT, changesBetween, treeOf } from "./trees.ts";
import { OBJECT_ID } from "@agent-continuity/home/work-tree";

/**
 * Checks the work, and makes its objects readable through `scratch`. A base commit that the clone lacks is fetched:
 * for a dry run into the scratch view alone. It gives the content of the work's Git LFS files.
 */
export async function receiveWork(
  scratch: Git,
  { state, content }: CapturedWork,
  dryRun = false,
): Promise<LfsContent[]> {
  const { requires, objects } = content === null ? { requires: [], objects: [] } : unpackWork(content);
  const bases = [...new Set(state.base_commit === null ? requires : [state.base_commit, ...requires])];
  const trees = state.staged_tree === undefined ? [state.tree] : [state.tree, state.staged_tree];
  if (![...bases, ...trees, state.head_commit ?? state.tree].every((id) => OBJECT_ID.test(id))) {
    throw damagedWork("it names something that is not a git object");
  }
  for (const base of bases) await obtain(scratch, base, dryRun);

  const git = scratch.fetchingLazily();
  try {
    if (objects.length > 0) await storeObjects(git, objects);
    await listObjects(git, [state.head_commit, ...trees], bases);
    for (const tree of trees) await assertType(git, tree, "tree");
    if (state.head_commit !== null) await assertType(git, state.head_commit, "commit");
    const baseTree = await treeOf(git, state.base_commit);
    for (const tree of [state.head_commit ?? baseTree, ...trees]) await assertWritable(git, baseTree, tree);
  } catch (error) {
    const isDamage = error instanceof GitRefusal && !error.said.includes("promisor remote");
    throw isDamage ? damagedWork(error.said.split("\n", 1).join()) : error;
  }
  return contentAmong(objects);
}

async function obtain(scratch: Git, commit: string, dryRun: boolean): Promise<void> {
  if (await hasCommit(scratch, commit)) return;
  const remotes = await scratch.lines(["remote"]);
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const lacks = `This clone lacks the work's base commit, ${commit}`;
  const unpushed =
    "Check that this is the task's repository. Ask its author to push that commit, or to run `git fetch --prune` and hand off again.";
  if (remote === undefined) throw new ContinuityError("conflict", `${lacks}, and has no remote.`, { hint: unpushed });

  const git = dryRun ? scratch : new Git(scratch.root);
  const fetch = [
    "fetch",
    "--quiet",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    ...(dryRun ? ["--dry-run"] : []),
  ];
  try {
    await git.bytes([...fetch, "--", remote]);
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    throw new ContinuityError("conflict", `${lacks}, and fetching failed: ${error.said.split("\n", 1).join()}`, {
      hint: "Run `git fetch`, then try again.",
    });
  }
  // A clone of one branch, or a shallow one, gets the commit only by asking for it.
  if (!(await hasCommit(scratch, commit))) await git.succeeds([...fetch, "--", remote, commit]);
  if (await hasCommit(scratch, commit)) return;
  const isShallow = (await git.text(["rev-parse", "--is-shallow-repository"])) === "true";
  throw new ContinuityError("conflict", `${lacks}, and ${remote} did not give it.`, {
    hint: isShallow ? "Run `git fetch --unshallow`, then try again." : unpushed,
  });
}

async function assertType(git: Git, id: string, type: string): Promise<void> {
  if ((await git.text(["cat-file", "-t", id])) !== type) throw damagedWork(`${id} is not a ${type}`);
}

async function assertWritable(git: Git, baseTree: string, tree: string): Promise<void> {
  const written = (await changesBetween(git, baseTree, tree)).filter(({ after }) => after.mode !== ABSENT);
  // A small pack can name one large file many times over. Files that it merely moves are already here.
  const listed = await listObjects(git, [tree, `^${baseTree}`], []);
  const sizes = new Map(listed.map(({ id, size }) => [id, size]));
  assertCarriable(written.map(({ path, after }) => ({ name: path, size: sizes.get(after.id) ?? 0 })));
  // An index takes no path that leads out of the tree or into .git, whichever objects it is made of.
  await git.bytes(["read-tree", tree]);
}
