// A clone's git branches and work trees.
import { existsSync } from "node:fs";
import type { Git } from "./git.ts";
import { realPath } from "@agent-continuity/home/work-tree";

export function tipOf(git: Git, branch: string): Promise<string | null> {
  return git.answer(["show-ref", "--verify", "--hash", `refs/heads/${branch}`]);
}

/** The work tree that has the branch checked out. Its folder may have been deleted. */
export async function treeOnBranch(git: Git, branch: string): Promise<{ root: string; exists: boolean } | null> {
  const trees = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n").map((entry) => entry.split("\n"));
  const root = trees.find((lines) => lines.includes(`branch refs/heads/${branch}`))?.[0]?.slice("worktree ".length);
  return root === undefined ? null : { root: realPath(root), exists: existsSync(root) };
}

/** Whether it is the branch that tasks start from, and so no one task's own. */
export async function isTrunk(git: Git, branch: string): Promise<boolean> {
  if (branch === "main" || branch === "master") return true;
  return (
    (await git.answer(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"])) === `refs/remotes/origin/${branch}`
  );
}

/** Whether a branch of this name exists or can be made. The name comes from someone else. */
export async function isUsableName(git: Git, branch: string): Promise<boolean> {
  if (/^-|^HEAD$|^@$/.test(branch) || !(await git.succeeds(["check-ref-format", `refs/heads/${branch}`]))) return false;
  const names = await git.lines(["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"]);
  return !names.some((name) => name.startsWith(`${branch}/`) || branch.startsWith(`${name}/`));
}

export async function isOnSomeRef(git: Git, commit: string): Promise<boolean> {
  return (await git.text(["for-each-ref", "--count=1", "--contains", commit])) !== "";
}
