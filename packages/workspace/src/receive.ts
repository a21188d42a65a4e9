// Recorded work comes from someone else, and nothing in it is trusted.
import { ContinuityError } from "@agent-continuity/core/errors";
import type { CapturedWork } from "./capture-work.ts";
import { type Git, GitRefusal } from "./git.ts";
import { listObjects, storeObjects } from "./objects.ts";
import { damagedWork, decodeParcel } from "./parcel.ts";
import { assertCarriable } from "./size-limit.ts";
import { ABSENT, changesBetween, treeOf } from "./trees.ts";
import { OBJECT_ID } from "./work-tree.ts";

/** Checks the work, and makes its objects readable through `git`, a scratch view. */
export async function receiveWork(git: Git, { state, content }: CapturedWork): Promise<void> {
  const { requires, objects } = content === null ? { requires: [], objects: [] } : decodeParcel(content);
  const bases = state.base_commit === null ? requires : [state.base_commit, ...requires];
  if (![...bases, state.tree, state.head_commit ?? state.tree].every((id) => OBJECT_ID.test(id))) {
    throw damagedWork("it names something that is not a git object");
  }
  for (const base of new Set(bases)) await assertPresent(git, base);

  try {
    if (objects.length > 0) await storeObjects(git, objects);
    await listObjects(git, [state.head_commit, state.tree], bases);
    await assertType(git, state.tree, "tree");
    if (state.head_commit !== null) await assertType(git, state.head_commit, "commit");
    const baseTree = await treeOf(git, state.base_commit);
    for (const tree of [state.head_commit ?? baseTree, state.tree]) await assertWritable(git, baseTree, tree);
  } catch (error) {
    throw error instanceof GitRefusal ? damagedWork(error.said.split("\n", 1).join()) : error;
  }
}

async function assertPresent(git: Git, commit: string): Promise<void> {
  if (await git.succeeds(["cat-file", "-e", `${commit}^{commit}`])) return;
  throw new ContinuityError("conflict", `This clone lacks the work's base commit, ${commit}.`, {
    hint: "Run `git fetch` (`git fetch --unshallow` in a shallow clone), then try again.",
  });
}

async function assertType(git: Git, id: string, type: string): Promise<void> {
  if ((await git.text(["cat-file", "-t", id])) !== type) throw damagedWork(`${id} is not a ${type}`);
}

async function assertWritable(git: Git, baseTree: string, tree: string): Promise<void> {
  const written = (await changesBetween(git, baseTree, tree)).filter(({ after }) => after.mode !== ABSENT);
  // A small parcel can name one large file many times over. Files that it merely moves are already here.
  const listed = await listObjects(git, [tree, `^${baseTree}`], []);
  const sizes = new Map(listed.map(({ id, size }) => [id, size]));
  assertCarriable(written.map(({ path, after }) => ({ name: path, size: sizes.get(after.id) ?? 0 })));
  // An index takes no path that leads out of the tree or into .git, whichever objects it is made of.
  await git.bytes(["read-tree", tree]);
}
