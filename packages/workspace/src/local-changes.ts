// What a work tree has that its last commit does not.
import { existsSync } from "node:fs";
import path from "node:path";
import { entryAt, nulSeparated } from "./file-names.ts";
import type { Git } from "./git.ts";
import type { Scratch } from "./scratch.ts";
import { writeTree } from "./trees.ts";
import type { WorkTree } from "@agent-continuity/home/work-tree";

export interface LocalChanges {
  /** Tracked files that differ from the index, the deleted ones among them too. */
  edited: string[];
  deleted: { path: string; id: string }[];
  untracked: string[];
  conflicted: string[];
  /** Submodules with work of their own, and other repositories inside this one. */
  submodules: string[];
  repositories: string[];
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};

/** The operation that git is in the middle of, during which HEAD and the files are not anyone's work. */
export function operationUnderWay({ gitDir }: WorkTree): string | undefined {
  return Object.entries(OPERATIONS).find(([mark]) => existsSync(path.join(gitDir, mark)))?.[1];
}

export async function readLocalChanges(scratch: Scratch): Promise<LocalChanges> {
  const options = ["--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
  const found: LocalChanges = {
    edited: [],
    deleted: [],
    untracked: [],
    conflicted: [],
    submodules: [],
    repositories: [],
  };
  for (const record of await reading(scratch).records(["status", ...options])) {
    const fields = record.split(" ");
    const [kind, status = "", submodule = ""] = fields;
    if (kind === "?") (record.endsWith("/") ? found.repositories : found.untracked).push(record.slice(2));
    if (kind === "u") found.conflicted.push(fields.slice(10).join(" "));
    if (kind !== "1" || status[1] === ".") continue;
    const name = fields.slice(8).join(" ");
    if (status[1] === "D") found.deleted.push({ path: name, id: fields[7] ?? "" });
    else (submodule.startsWith("S") && status[1] === "M" ? found.submodules : found.edited).push(name);
  }
  return found;
}

/** Makes a tree of the index with these files as they are now, and those gone. It changes the scratch index. */
export async function snapshotFiles(scratch: Scratch, present: string[], gone: string[]): Promise<string> {
  const files = reading(scratch);
  const update = ["update-index", "-z", "--add", "--remove", "--replace"];
  if (gone.length > 0) await files.bytes([...update, "--force-remove", "--stdin"], nulSeparated(gone));
  const names = present.filter((name) => !entryAt(files.root, name)?.isDirectory());
  if (names.length > 0) await files.bytes([...update, "--stdin"], nulSeparated(names));
  return writeTree(files);
}

/** Git LFS keeps a copy of each file that git reads, which must not land in the repository. */
export function reading({ files, lfsFolder }: Scratch): Git {
  return files.configured(`lfs.storage=${lfsFolder}`);
}
