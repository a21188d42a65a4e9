import { copyFileSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import path from "node:path";
import { entryAt, nulSeparated } from "./file-names.ts";
import { Git } from "./git.ts";
import { IndexLock, type Move } from "./index-lock.ts";
import { reading, snapshotFiles } from "./local-changes.ts";
import { idLines, listObjects } from "./objects.ts";
import type { ApplyPlan } from "./plan-apply.ts";
import type { Repository } from "./repository.ts";
import { type Scratch, withScratch } from "./scratch.ts";
import { ABSENT, type Change, changesBetween, pathsOf, treeOf } from "./trees.ts";

const REFLOG = ["-m", "agent-continuity: apply"];
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Git's own objections must come before the first change: taking back would overwrite the file that it protects. */
export async function rehearse(scratch: Scratch, { from, tree }: ApplyPlan): Promise<void> {
  // Git takes a file whose times differ from the index's for an edited one, until it has looked again.
  await reading(scratch).bytes(["update-index", "-q", "--ignore-submodules", "--refresh"]);
  await scratch.files.fetchingLazily().bytes(["read-tree", "-m", "-u", "--dry-run", from.tree, tree]);
}

/**
 * Changes the files, HEAD and the index. If any step fails, the earlier ones are taken back. The index is built in
 * the scratch view, and takes the place of the user's as the last step, under git's own lock.
 */
export async function carryOut(
  repository: Repository,
  scratch: Scratch,
  plan: ApplyPlan,
  workPaths: string[],
): Promise<void> {
  const { from, placed, tree } = plan;
  const [files, git] = [scratch.files.fetchingLazily(), scratch.git.fetchingLazily()];
  // Both trees are kept too, so that another process can take back what this one began.
  await keepObjects(git, [placed.head, placed.staged, tree, from.tree], from.head === null ? [] : [from.head]);
  const lock = new IndexLock(repository);
  await withoutInterruption(async () => {
    lock.take({
      from: { head: from.head, branch: repository.branch, tree: from.tree },
      to: { head: placed.head, branch: plan.switchTo?.name ?? repository.branch, tree },
    });
    try {
      await files.bytes(["read-tree", "-m", "-u", from.tree, tree]);
      await files.bytes(["read-tree", "--reset", placed.staged]);
      await widenSparseCheckout(files, git, plan, workPaths);
      copyFileSync(scratch.index, lock.nextIndex);
      // Git compares the index's own time with each file's, to catch edits made in the same instant.
      const { atime, mtime } = statSync(scratch.index);
      utimesSync(lock.nextIndex, atime, mtime);
      await moveHead(new Git(repository.root), plan);
      lock.replaceIndex();
    } catch (error) {
      await restoreFiles(git, from.tree, plan.changes);
      throw error;
    } finally {
      lock.release();
    }
  });
}

/** A signal to stop takes effect once `act` is over. */
async function withoutInterruption(act: () => Promise<void>): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const putOff = (signal: NodeJS.Signals) => (received = signal);
  for (const signal of STOP_SIGNALS) process.on(signal, putOff);
  try {
    await act();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, putOff);
    if (received) process.kill(process.pid, received);
  }
}

/** Clears up after an apply that was killed: it is completed if HEAD had moved, else taken back. True if there was one. */
export async function recoverApply(repository: Repository): Promise<boolean> {
  const lock = new IndexLock(repository);
  const move = lock.abandonedMove();
  if (move === null) return false;
  if (!lock.isIndexReplaced()) {
    const isAt = ({ head, branch }: Move["to"]) => repository.head === head && repository.branch === branch;
    if (isAt(move.to) && !isAt(move.from)) lock.replaceIndex();
    else await withScratch(repository, (scratch) => takeBack(scratch, move));
  }
  lock.release();
  return true;
}

/** A file that has been edited since stays as it is. */
async function takeBack(scratch: Scratch, { from, to }: Move): Promise<void> {
  const git = scratch.git.fetchingLazily();
  const planned = new Map((await changesBetween(git, from.tree, to.tree)).map(({ path, after }) => [path, after.id]));
  const names = [...planned.keys()];
  const isThere = (name: string) => entryAt(git.root, name)?.isDirectory() === false;
  await git.bytes(["read-tree", from.tree]);
  const gone = names.filter((name) => !isThere(name));
  const now = await snapshotFiles({ ...scratch, files: git }, names.filter(isThere), gone);
  // Git deletes a file, makes it anew, and then fills it.
  const done = (await changesBetween(git, from.tree, now)).filter(
    ({ path, after }) => after.id === planned.get(path) || after.mode === ABSENT || entryAt(git.root, path)?.size === 0,
  );
  await restoreFiles(git, from.tree, done);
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

async function restoreFiles(git: Git, tree: string, changes: Change[]): Promise<void> {
  const earlier: string[] = [];
  for (const { path: name, before } of changes) {
    if (before.mode === ABSENT) removeAdded(git.root, name);
    else earlier.push(name);
  }
  await git.bytes(["read-tree", tree]);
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
