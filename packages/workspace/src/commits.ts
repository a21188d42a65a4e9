import type { Git } from "./git.ts";

export interface Commit {
  id: string;
  parents: string[];
}

/** The commits that `git rev-list` selects, parents before their children. */
export async function listCommits(git: Git, selection: string[]): Promise<Commit[]> {
  const lines = await git.lines(["rev-list", "--topo-order", "--reverse", "--parents", ...selection, "--"]);
  return lines.map((line) => {
    const [id = "", ...parents] = line.split(" ");
    return { id, parents };
  });
}

export function hasCommit(git: Git, id: string): Promise<boolean> {
  return git.succeeds(["cat-file", "-e", `${id}^{commit}`]);
}

export function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return git.succeeds(["merge-base", "--is-ancestor", older, newer]);
}

/** A commit like `id`, with its author and dates, so that copying twice gives one id. A signature cannot be kept. */
export async function copyCommit(
  git: Git,
  id: string,
  { tree, parents, message }: { tree: string; parents: string[]; message?: string | undefined },
): Promise<string> {
  // Latin-1 keeps every byte, whatever the commit's encoding.
  const original = (await git.bytes(["cat-file", "commit", id])).toString("latin1");
  const headersEnd = original.indexOf("\n\n");
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    ...(original.slice(0, headersEnd).match(/^(?:author|committer|encoding) .*/gm) ?? []),
  ];
  const copy = `${headers.join("\n")}\n\n${message ?? original.slice(headersEnd + 2)}`;
  return git.text(["hash-object", "-t", "commit", "-w", "--stdin"], Buffer.from(copy, "latin1"));
}
