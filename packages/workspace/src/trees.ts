import type { Git } from "./git.ts";

/** What a tree has at a path. A missing file has the mode `ABSENT` and an id of zeros. */
export interface TreeEntry {
  mode: string;
  id: string;
}

export interface Change {
  path: string;
  before: TreeEntry;
  after: TreeEntry;
}

export const ABSENT = "000000";
export const SUBMODULE = "160000";

/** A last commit, the files with the uncommitted changes in them, and what of those is staged. */
export interface Work {
  head: string | null;
  tree: string;
  staged: string;
}

/** The tree of a commit; before the first commit, the empty tree. */
export function treeOf(git: Git, commit: string | null): Promise<string> {
  return git.text(commit === null ? ["hash-object", "-t", "tree", "--stdin"] : ["rev-parse", `${commit}^{tree}`]);
}

export async function changesBetween(git: Git, from: string, to: string): Promise<Change[]> {
  const records = await git.records(["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to]);
  const changes: Change[] = [];
  for (let index = 0; index < records.length; index += 2) {
    const [header = "", path = ""] = records.slice(index, index + 2);
    const [oldMode = "", newMode = "", oldId = "", newId = ""] = header.slice(1).split(" ");
    changes.push({ path, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } });
  }
  return changes;
}

/** What each of these commits itself changes. For a merge that is what differs from all its parents. */
export async function changesIn(git: Git, commits: string[]): Promise<Omit<Change, "before">[]> {
  if (commits.length === 0) return [];
  const options = ["-r", "-z", "-c", "--raw", "--root", "--no-commit-id", "--no-renames", "--ignore-submodules=none"];
  const records = await git.records(["diff-tree", "--stdin", ...options], `${commits.join("\n")}\n`);
  const changes = [];
  for (let index = 0; index < records.length; index += 2) {
    const [header = "", path = ""] = records.slice(index, index + 2);
    // The parents' modes and its own, their ids and its own, and the status.
    const fields = header.replace(/^:+/, "").split(" ");
    changes.push({ path, after: { mode: fields[(fields.length - 3) / 2] ?? "", id: fields.at(-2) ?? "" } });
  }
  return changes;
}

/** `tree` with these changes made. */
export async function withChanges(git: Git, tree: string, changes: Omit<Change, "before">[]): Promise<string> {
  if (changes.length === 0) return tree;
  await git.bytes(["read-tree", tree]);
  const entries = changes.map(({ path, after }) => `${after.mode} ${after.id}\t${path}\0`);
  await git.bytes(["update-index", "-z", "--index-info"], entries.join(""));
  return writeTree(git);
}

/** `tree` with these changes taken back. */
export function withoutChanges(git: Git, tree: string, changes: Change[]): Promise<string> {
  return withChanges(
    git,
    tree,
    changes.map(({ path, before }) => ({ path, after: before })),
  );
}

/** The tree of an index. A partial clone need not have every file in it. */
export function writeTree(git: Git): Promise<string> {
  return git.text(["write-tree", "--missing-ok"]);
}

export function pathsOf(changes: { path: string }[]): string[] {
  return changes.map(({ path }) => path);
}
