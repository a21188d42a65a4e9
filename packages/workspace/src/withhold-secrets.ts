import { type Commit, copyCommit } from "./commits.ts";
import type { Git } from "./git.ts";
import type { GitObject, ListedObject } from "./objects.ts";
import { changesBetween, pathsOf, treeOf, withoutChanges } from "./trees.ts";

const WITHHELD_MESSAGE = "Message withheld: it held a secret\n";

export interface SecretFinder {
  findsSecret(text: string): boolean;
}

/** A last commit, and the files with the uncommitted changes in them. */
export interface Work {
  head: string | null;
  tree: string;
}

/** The ids of the files and commits that hold a secret, in their content or in their name. */
export function findSecrets(listed: ListedObject[], objects: GitObject[], finder: SecretFinder): Set<string> {
  const byName = listed.filter(({ name }) => finder.findsSecret(name));
  const byContent = objects.filter(({ type, data }) => type !== "tree" && holdsSecret(data, finder));
  return new Set([...byName, ...byContent].map(({ id }) => id));
}

function holdsSecret(data: Buffer, finder: SecretFinder): boolean {
  const text = data.toString();
  // Without its NUL bytes, ASCII in UTF-16 reads like any other.
  return finder.findsSecret(text) || (text.includes("\0") && finder.findsSecret(text.replaceAll("\0", "")));
}

/**
 * The same work with each secret file left as it was before. From the first commit with a secret on, commits are
 * copies: a later commit that removes the secret would not keep it from travelling in the earlier one.
 */
export async function withholdSecrets(
  git: Git,
  work: Work & { commits: Commit[] },
  secrets: Set<string>,
): Promise<Work & { withheld: string[] }> {
  const copies = new Map<string, string>();
  const copyOf = (id: string): string => copies.get(id) ?? id;
  const withheld = new Set<string>();

  async function cleaned(tree: string, parent: string | null): Promise<string> {
    const changes = await changesBetween(git, await treeOf(git, parent), tree);
    const secret = changes.filter(({ after }) => secrets.has(after.id));
    for (const path of pathsOf(secret)) withheld.add(path);
    return withoutChanges(git, tree, secret);
  }

  for (const commit of work.commits) {
    const parents = commit.parents.map(copyOf);
    const original = await treeOf(git, commit.id);
    const tree = await cleaned(original, parents[0] ?? null);
    const message = secrets.has(commit.id) ? WITHHELD_MESSAGE : undefined;
    if (tree !== original || message !== undefined || commit.parents.some((parent) => copies.has(parent))) {
      copies.set(commit.id, await copyCommit(git, commit.id, { tree, parents, message }));
    }
  }
  const head = work.head === null ? null : copyOf(work.head);
  const tree = await cleaned(work.tree, head);
  return { head, tree, withheld: [...withheld] };
}
