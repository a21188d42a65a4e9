import type { Git } from "./git.ts";

/** What a tree has at a path. A missing file has the mode `ABSENT` and an id of zeros. */
export interface Entry {
  mode: string;
  id: string;
}

export interface Change {
  path: string;
  before: Entry;
  after: Entry;
}

export const ABSENT = "000000";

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

/** `tree` with these changes taken back. */
export async function withoutChanges(git: Git, tree: string, changes: Change[]): Promise<string> {
  if (changes.length === 0) return tree;
  await git.bytes(["read-tree", tree]);
  const entries = changes.map(({ path, before }) => `${before.mode} ${before.id}\t${path}\0`);
  await git.bytes(["update-index", "-z", "--index-info"], entries.join(""));
  return git.text(["write-tree"]);
}

export function pathsOf(changes: Change[]): string[] {
  return changes.map(({ path }) => path);
}
