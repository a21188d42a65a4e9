import { accessSync, constants, readdirSync } from "node:fs";
import path from "node:path";
import { entryAt } from "./file-names.ts";
import type { Git } from "./git.ts";
import { CannotApply, someOf } from "./refusals.ts";
import { ABSENT, type Change, pathsOf } from "./trees.ts";

/** Git would overwrite ignored files without a word, and only warns about a file that it cannot delete. */
export function assertNothingInTheWay(root: string, changes: Change[]): void {
  const removed = new Set(pathsOf(changes.filter(({ after }) => after.mode === ABSENT)));
  const added = pathsOf(changes.filter(({ before }) => before.mode === ABSENT));
  const removedByLowerCase = new Map([...removed].map((name) => [name.toLowerCase(), name]));
  // Where the file system ignores case, the new name of a renamed file finds the file under its old one.
  const isRemoved = (name: string) => {
    const twin = removed.has(name) ? name : removedByLowerCase.get(name.toLowerCase());
    return twin !== undefined && entryAt(root, twin)?.ino === entryAt(root, name)?.ino;
  };
  const blocking = new Set(added.flatMap((name) => occupants(root, name)).filter((name) => !isRemoved(name)));
  if (blocking.size > 0) {
    throw new CannotApply(
      `files or links that git does not track are in its way: ${someOf([...blocking])}`,
      "Move them",
    );
  }
  const locked = [...new Set(pathsOf(changes).map((name) => path.dirname(name)))].filter((name) =>
    isReadOnlyFolder(root, name),
  );
  if (locked.length > 0) throw new CannotApply(`it changes read-only folders: ${someOf(locked)}`, "Make them writable");
}

/** A file marked assume-unchanged or skip-worktree may hold edits that no listing of changes shows. */
export async function assertNoHiddenEdits(files: Git, changes: Change[]): Promise<void> {
  const marked = (await files.records(["ls-files", "-z", "-v"])).filter((entry) => !entry.startsWith("H "));
  const changed = new Set(pathsOf(changes));
  const hidden = marked.map((entry) => entry.slice(2)).filter((name) => changed.has(name) && entryAt(files.root, name));
  if (hidden.length > 0) {
    throw new CannotApply(
      `it changes files whose edits git is told to overlook: ${someOf(hidden)}`,
      "Clear their marks with `git update-index --no-assume-unchanged` or `--no-skip-worktree`",
    );
  }
}

/** The files and links that must go before a file can be made at `name`. */
function occupants(root: string, name: string): string[] {
  let walked = "";
  for (const part of name.split("/")) {
    walked = path.join(walked, part);
    const entry = entryAt(root, walked);
    if (entry === null) return [];
    if (!entry.isDirectory()) return [walked];
  }
  return readdirSync(path.join(root, name)).flatMap((child) => occupants(root, path.join(name, child)));
}

function isReadOnlyFolder(root: string, name: string): boolean {
  if (!entryAt(root, name)?.isDirectory()) return false;
  try {
    accessSync(path.join(root, name), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}
