import { rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { Git } from "./git.ts";
import { idLines, listObjects } from "./objects.ts";
import type { ApplyPlan } from "./plan-apply.ts";
import type { Scratch } from "./scratch.ts";
import { ABSENT, treeOf } from "./trees.ts";
import { entryAt } from "./working-files.ts";

const REFLOG = ["-m", "agent-continuity: apply"];

/** Changes the index, the files and HEAD. If any step fails, the earlier ones are taken back. */
export async function carryOut({ files, git }: Scratch, plan: ApplyPlan): Promise<void> {
  const { from, to } = plan;
  const real = new Git(git.root);
  const moves = to.head !== null && to.head !== from.head ? to.head : null;
  const checkOut = ["read-tree", "-m", "-u", from.tree, to.tree];
  // Git's own objections must come before the first change: taking back would overwrite the file that it protects.
  await files.bytes([...checkOut, "--dry-run"]);
  if (moves !== null) {
    await keepCommit(git, moves, from.head === null ? [] : [from.head]);
    await real.bytes(["read-tree", "--reset", moves]);
  }
  try {
    await files.bytes(checkOut);
    if (moves !== null) await real.bytes(["update-ref", ...REFLOG, "HEAD", moves, from.head ?? ""]);
  } catch (error) {
    if (moves !== null) await real.bytes(["read-tree", "--reset", await treeOf(real, from.head)]);
    await restoreFiles(git, plan);
    throw error;
  }
}

/** Copies what a commit needs from the scratch view `git` into the repository itself. */
export async function keepCommit(git: Git, commit: string, known: string[]): Promise<void> {
  const objects = await listObjects(git, [commit], known);
  const pack = await git.bytes(["pack-objects", "--stdout", "--local", "-q"], idLines(objects));
  await new Git(git.root).bytes(["unpack-objects", "-q"], pack);
}

async function restoreFiles(git: Git, { from, changes }: ApplyPlan): Promise<void> {
  const earlier: string[] = [];
  for (const { path: name, before } of changes) {
    if (before.mode === ABSENT) removeAdded(git.root, name);
    else earlier.push(`${name}\0`);
  }
  await git.bytes(["read-tree", from.tree]);
  await git.bytes(["checkout-index", "--force", "-z", "--stdin"], earlier.join(""));
}

function removeAdded(root: string, name: string): void {
  const folders = [];
  for (let folder = path.dirname(name); folder !== "."; folder = path.dirname(folder)) folders.push(folder);
  // Where a link still stands in place of a folder, what lies behind it is not ours.
  if (folders.some((folder) => entryAt(root, folder)?.isSymbolicLink())) return;
  if (entryAt(root, name)?.isDirectory() === false) rmSync(path.join(root, name));
  try {
    for (const folder of folders) rmdirSync(path.join(root, folder));
  } catch {
    // The first folder that holds something else stays, and so do those above it.
  }
}
