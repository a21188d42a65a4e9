// Finds a repository by reading files alone: the hook cannot afford to start git.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";

export const OBJECT_ID: RegExp = /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/;

export interface WorkTree {
  /** The top folder, with symbolic links resolved. */
  root: string;
  /** Holds this work tree's HEAD and index. */
  gitDir: string;
  /** Holds the objects, refs and config. All work trees of one clone have the same. */
  commonDir: string;
}

/** The work tree that holds `cwd`, which need not exist any more. */
export function findWorkTree(cwd: string): WorkTree | null {
  for (let folder = realPath(cwd); ; folder = path.dirname(folder)) {
    const gitDir = gitDirOf(folder);
    if (gitDir !== null) {
      const commonDir = path.resolve(gitDir, readGitFile(gitDir, "commondir") ?? ".");
      return { root: folder, gitDir, commonDir: realPath(commonDir) };
    }
    if (folder === path.dirname(folder)) return null;
  }
}

/** What the config files a repository under: the git folder that all of its work trees share. Null outside one. */
export function repositoryKey(cwd: string): string | null {
  return findWorkTree(cwd)?.commonDir ?? null;
}

/** Resolves symbolic links in as much of the path as exists. */
export function realPath(target: string): string {
  const absolute = path.resolve(target);
  try {
    return realpathSync.native(absolute);
  } catch {
    return path.join(realPath(path.dirname(absolute)), path.basename(absolute));
  }
}

/** One of git's small text files, or null if it cannot be read. */
export function readGitFile(folder: string, name: string): string | null {
  try {
    return readFileSync(path.join(folder, name), "utf8").trim();
  } catch {
    return null;
  }
}

function gitDirOf(folder: string): string | null {
  const dotGit = path.join(folder, ".git");
  if (!existsSync(dotGit)) return null;
  const target = statSync(dotGit).isDirectory() ? dotGit : readGitFile(folder, ".git")?.match(/^gitdir: (.+)/)?.[1];
  if (target === undefined) return null;
  const gitDir = path.resolve(folder, target);
  return existsSync(path.join(gitDir, "HEAD")) ? gitDir : null;
}
