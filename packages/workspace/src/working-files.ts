import { existsSync, lstatSync, type Stats } from "node:fs";
import path from "node:path";
import type { Git } from "./git.ts";
import { assertCarriable } from "./size-limit.ts";

export interface WorkingFiles {
  tree: string;
  /** Submodules with another commit, and repositories inside this one. Their content is not this repository's. */
  nested: string[];
}

/** Makes a tree of the files as they are now, ignored ones aside. `files` must have an index of its own. */
export async function snapshotFiles(files: Git): Promise<WorkingFiles> {
  const touched = [...new Set(await files.records(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]))];
  const nested = touched.filter((name) => existsSync(path.join(files.root, name, ".git")) && isFolder(files, name));
  assertCarriable(touched.map((name) => ({ name, size: entryAt(files.root, name)?.size ?? 0 })));

  await files.bytes(["add", "--all", "--sparse", "--", ":/", ...nested.map((name) => `:(exclude,literal)${name}`)]);
  return { tree: await files.text(["write-tree"]), nested };
}

/** What is at a path of the work tree, without following a link there. */
export function entryAt(root: string, name: string): Stats | null {
  try {
    return lstatSync(path.join(root, name));
  } catch {
    return null;
  }
}

function isFolder(files: Git, name: string): boolean {
  return entryAt(files.root, name)?.isDirectory() ?? false;
}
