import { type Commit, copyCommit } from "./commits.ts";
import type { Git } from "./git.ts";
import { keyOf, type Version } from "./screen-files.ts";
import { changesBetween, treeOf, withoutChanges, type Work } from "./trees.ts";

const WITHHELD_MESSAGE = "Message withheld: it held a secret\n";

/**
 * The same work with each of these files left as it was before. From the first commit that has one on, commits are
 * copies: a later commit that removes a secret would not keep it from travelling in the earlier one.
 */
export async function withhold(
  git: Git,
  work: Work,
  commits: Commit[],
  { files, messages }: { files: Version[]; messages: Set<string> },
): Promise<Work> {
  if (files.length === 0 && messages.size === 0) return work;
  const banned = new Set(files.map(keyOf));
  const copies = new Map<string, string>();
  const copyOf = (id: string): string => copies.get(id) ?? id;

  async function cleaned(tree: string, parent: string | null): Promise<string> {
    const changes = await changesBetween(git, await treeOf(git, parent), tree);
    return withoutChanges(
      git,
      tree,
      changes.filter((change) => banned.has(keyOf(change))),
    );
  }

  for (const commit of commits) {
    const parents = commit.parents.map(copyOf);
    const original = await treeOf(git, commit.id);
    const tree = await cleaned(original, parents[0] ?? null);
    const message = messages.has(commit.id) ? WITHHELD_MESSAGE : undefined;
    if (tree !== original || message !== undefined || commit.parents.some((parent) => copies.has(parent))) {
      copies.set(commit.id, await copyCommit(git, commit.id, { tree, parents, message }));
    }
  }
  const head = work.head === null ? null : copyOf(work.head);
  return { head, tree: await cleaned(work.tree, head), staged: await cleaned(work.staged, head) };
}
