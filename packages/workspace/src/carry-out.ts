import { copyFileSync, renameSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { entryAt, nulSeparated } from "./file-names.ts";
import { Git } from "./git.ts";
import { idLines, listObjects } from "./objects.ts";
import type { ApplyPlan } from "./plan-apply.ts";
import { CannotApply } from "./refusals.ts";
import type { Scratch } from "./scratch.ts";
import { ABSENT, changesBetween, pathsOf, treeOf } from "./trees.ts";
import type { WorkTree } from "./work-tree.ts";

const REFLOG = ["-m", "agent-continuity: apply"];

/** Git's own objections must come before the first change: taking back would overwrite the file that it protects. */
export async function rehearse({ files }: Scratch, { from, tree }: ApplyPlan): Promise<void> {
  await files.fetchingLazily().bytes(["read-tree", "-m", "-u", "--dry-run", from.tree, tree]);
}

/**
 * Changes the files, HEAD and the index. If any step fails, the earlier ones are taken back. The index is built in
 * the scratch view, and takes the place of the user's as the last step, under git's own lock.
 */
export async function carryOut(
  workTree: WorkTree,
  scratch: Scratch,
  plan: ApplyPlan,
  workPaths: string[],
): Promise<void> {
  const { from, placed, tree } = plan;
  const [files, git] = [scratch.files.fetchingLazily(), scratch.git.fetchingLazily()];
  const index = path.join(workTree.gitDir, "index");
  const lock = takeLock(index);
  try {
    await keepObjects(git, [placed.head, placed.staged], from.head === null ? [] : [from.head]);
    try {
      await files.bytes(["read-tree", "-m", "-u", from.tree, tree]);
      await files.bytes(["read-tree", "--reset", placed.staged]);
      await widenSparseCheckout(files, git, plan, workPaths);
      copyFileSync(scratch.index, lock);
      // Git compares the index's own time with each file's, to catch edits made in the same instant.
      const { atime, mtime } = statSync(scratch.index);
      utimesSync(lock, atime, mtime);
      await moveHead(new Git(workTree.root), plan);
    } catch (error) {
      await restoreFiles(git, plan);
      throw error;
    }
    renameSync(lock, index);
  } catch (error) {
    rmSync(lock, { force: true });
    throw error;
  }
}

function takeLock(index: string): string {
  const lock = `${index}.lock`;
  try {
    writeFileSync(lock, "", { flag: "wx" });
    return lock;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new CannotApply(`another git process holds ${lock}`, "Let it finish");
  }
}

/** Copies what these commits and trees need from the scratch view `git` into the repository itself. */
export async function keepObjects(git: Git, tips: (string | null)[], known: string[]): Promise<void> {
  const objects = await listObjects(git, tips, known, "--missing=allow-promisor");
  const pack = await git.bytes(["pack-objects", "--stdout", "--local", "-q"], idLines(objects));
  await new Git(git.root).bytes(["unpack-objects", "-q"], pack);
}

/** The work's own files are written even where they lie outside a sparse checkout. */
async function widenSparseCheckout(
  files: Git,
  git: Git,
  { placed, tree }: ApplyPlan,
  workPaths: string[],
): Promise<void> {
  if ((await files.answer(["config", "--bool", "core.sparseCheckout"])) !== "true") return;
  const uncommitted = pathsOf(await changesBetween(git, await treeOf(git, placed.head), tree));
  const wanted = new Set([...workPaths, ...uncommitted]);
  await git.bytes(["read-tree", tree]);
  const absent = (await git.records(["ls-files", "-z"])).filter((name) => wanted.has(name) && !entryAt(git.root, name));
  await git.bytes(["checkout-index", "-z", "--stdin"], nulSeparated(absent));
  const indexed = (await files.records(["ls-files", "-z"])).filter((name) => wanted.has(name));
  await files.bytes(["update-index", "--no-skip-worktree", "-z", "--stdin"], nulSeparated(indexed));
}

async function moveHead(real: Git, { from, placed: { head }, switchTo }: ApplyPlan): Promise<void> {
  if (head === null) return;
  if (switchTo === null) {
    if (head !== from.head) await real.bytes(["update-ref", ...REFLOG, "HEAD", head, from.head ?? ""]);
    return;
  }
  const { name, tip } = switchTo;
  const ref = `refs/heads/${name}`;
  await real.bytes(["update-ref", ...REFLOG, ref, head, tip ?? ""]);
  try {
    await real.bytes(["symbolic-ref", ...REFLOG, "HEAD", ref]);
  } catch (error) {
    await real.bytes(tip === null ? ["update-ref", "-d", ref] : ["update-ref", ref, tip]);
    throw error;
  }
  // As `git switch` would, a new branch follows the remote's of the same name, if there is one.
  if (tip === null) await real.succeeds(["branch", "--quiet", `--set-upstream-to=origin/${name}`, name]);
}

async function restoreFiles(git: Git, { from, changes }: ApplyPlan): Promise<void> {
  const earlier: string[] = [];
  for (const { path: name, before } of changes) {
    if (before.mode === ABSENT) removeAdded(git.root, name);
    else earlier.push(name);
  }
  await git.bytes(["read-tree", from.tree]);
  await git.bytes(["checkout-index", "--force", "-z", "--stdin"], nulSeparated(earlier));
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
