// The part of a repository's history that recorded work holds. Whatever the work did not touch is missing from it.
import { type ParsedCommit, parseCommit, parseTree, type TreeEntry } from "./git-objects.ts";
import type { GitObject } from "./pack.ts";

/** An object's id. It is null where there is no such file or folder, and undefined where that cannot be told. */
export type Known = string | null | undefined;

export interface Versions {
  path: string;
  before: Known;
  after: Known;
}

const MAX_COMMITS = 500;
/** Ids are not checked here, so a tree may hold itself. */
const MAX_ENTRIES_COMPARED = 200_000;
const MAX_DEPTH = 100;

export class PartialHistory {
  readonly #commits = new Map<string, ParsedCommit>();
  readonly #trees = new Map<string, Map<string, TreeEntry>>();
  readonly #pushedTrees: Map<string, string>;

  /** `pushedTrees` gives the tree of each commit that the work builds on. */
  constructor(objects: GitObject[], pushedTrees: Record<string, string>) {
    for (const { id, type, data } of objects) {
      if (type === "commit") this.#commits.set(id, parseCommit(id, data));
      if (type === "tree") this.#trees.set(id, parseTree(id, data));
    }
    this.#pushedTrees = new Map(Object.entries(pushedTrees));
  }

  treeOf(commit: string | null): Known {
    return commit === null ? null : (this.#commits.get(commit)?.tree ?? this.#pushedTrees.get(commit));
  }

  /** The commits that lead to `head` and not to `start`, each before one of its parents. */
  commitsAfter(start: string | null, head: string | null): ParsedCommit[] {
    const older = this.#ancestry(start);
    const own = [...this.#ancestry(head)].filter((id) => !older.has(id));
    return own.flatMap((id) => this.#commits.get(id) ?? []).slice(0, MAX_COMMITS);
  }

  fileAt(tree: Known, path: string): Known {
    let entry: TreeEntry | undefined;
    for (const name of path.split("/")) {
      const folder = entry ? (entry.isFolder ? entry.id : null) : tree;
      if (typeof folder !== "string") return folder;
      const entries = this.#trees.get(folder);
      if (!entries) return undefined;
      entry = entries.get(name);
      if (!entry) return null;
    }
    return entry?.isFolder ? null : entry?.id;
  }

  /** The files in which two trees differ. It is not whole if a folder on the way is missing. */
  differences(from: Known, to: Known): { files: Versions[]; isWhole: boolean } {
    const found = { files: [] as Versions[], isWhole: true };
    let allowance = MAX_ENTRIES_COMPARED;
    const compare = (before: Known, after: Known, folders: string[]): void => {
      if (before === after && before !== undefined) return;
      const [old, now] = [this.#entriesOf(before), this.#entriesOf(after)];
      if (!old || !now || (allowance -= old.size + now.size) < 0 || folders.length > MAX_DEPTH) {
        found.isWhole = false;
        return;
      }
      for (const name of [...new Set([...old.keys(), ...now.keys()])].sort()) {
        const idOf = (entry: TreeEntry | undefined, isFolder: boolean) =>
          entry?.isFolder === isFolder ? entry.id : null;
        const file = { before: idOf(old.get(name), false), after: idOf(now.get(name), false) };
        if (file.before !== file.after) found.files.push({ path: [...folders, name].join("/"), ...file });
        compare(idOf(old.get(name), true), idOf(now.get(name), true), [...folders, name]);
      }
    };
    compare(from, to, []);
    return found;
  }

  #entriesOf(tree: Known): Map<string, TreeEntry> | undefined {
    return tree === null ? new Map() : this.#trees.get(tree ?? "");
  }

  #ancestry(commit: string | null): Set<string> {
    const ids = new Set(commit === null ? [] : [commit]);
    for (const id of ids) for (const parent of this.#commits.get(id)?.parents ?? []) ids.add(parent);
    return ids;
  }
}
