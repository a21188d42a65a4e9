// A repository's identity. Quick commands come this way, so git starts only for what its files do not plainly say.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { gitEnvironment } from "./git-environment.ts";
import { folderProject, normaliseProject } from "./project-name.ts";
import { findWorkTree, OBJECT_ID, readGitFile, realPath, type WorkTree } from "@agent-continuity/home/work-tree";

/** `project`, `head` and `branch` are worked out each time they are read. */
export interface Repository extends WorkTree {
  /** Its remote, normalised; without one its root commit; with neither, its folder. */
  readonly project: string;
  /** Null before the first commit. */
  readonly head: string | null;
  /** Null when HEAD is detached. */
  readonly branch: string | null;
}

export function findRepository(cwd: string): Repository | null {
  const tree = findWorkTree(cwd);
  if (tree === null) return null;
  return {
    ...tree,
    get project() {
      return remoteProject(tree) ?? rootCommit(tree) ?? folderProject(tree.root);
    },
    get head() {
      return headCommit(tree);
    },
    get branch() {
      return headRef(tree)?.replace(/^refs\/heads\//, "") ?? null;
    },
  };
}

function remoteProject(tree: WorkTree): string | null {
  const url = remoteUrl(tree);
  if (url === null) return null;
  if (!/^[^/]+:/.test(url)) return normaliseProject(realPath(path.resolve(tree.commonDir, "..", url)));
  // In a remote, "host:path" is SSH even where it could pass for a plain name.
  return normaliseProject(/:\/\/|@/.test(url) ? url : `git@${url}`);
}

function remoteUrl(tree: WorkTree): string | null {
  const config = readGitFile(tree.commonDir, "config") ?? "";
  if (!/^\s*\[(?:remote|include)/im.test(config)) return null;
  const url = /^\[remote "origin"\]\r?\n\s*url = ([^\s"\\#;]+)\r?$/m.exec(config)?.[1];
  // Anything else may be a shorthand that `insteadOf` expands.
  if (url !== undefined && /^(?:\/|(?:https?|ssh|git|file):\/\/|[^/:]+@)/.test(url)) return url;

  const remotes = askGit(tree, "remote")?.split("\n") ?? [];
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  return remote === undefined ? null : askGit(tree, "remote", "get-url", "--", remote);
}

function rootCommit(tree: WorkTree): string | null {
  return askGit(tree, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
}

function headRef(tree: WorkTree): string | null {
  const ref = readGitFile(tree.gitDir, "HEAD")?.match(/^ref: (.+)/)?.[1] ?? null;
  // A repository that keeps its refs in a reftable has only this placeholder in the file.
  return ref === "refs/heads/.invalid" ? askGit(tree, "symbolic-ref", "--quiet", "HEAD") : ref;
}

function headCommit(tree: WorkTree): string | null {
  const ref = headRef(tree);
  const loose = ref === null ? readGitFile(tree.gitDir, "HEAD") : readGitFile(tree.commonDir, ref);
  return loose !== null && OBJECT_ID.test(loose) ? loose : askGit(tree, "rev-parse", "--quiet", "--verify", "HEAD");
}

function askGit(tree: WorkTree, ...args: string[]): string | null {
  const { status, stdout } = spawnSync("git", args, { cwd: tree.root, env: gitEnvironment(), encoding: "utf8" });
  return status === 0 ? stdout.trim() || null : null;
}
