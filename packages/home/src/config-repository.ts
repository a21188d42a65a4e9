import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";

/** What the config files a repository under: the git folder that all of its worktrees share. Null outside one. */
export function repositoryKey(cwd: string): string | null {
  for (let folder = path.resolve(cwd); ; folder = path.dirname(folder)) {
    const dotGit = path.join(folder, ".git");
    if (existsSync(dotGit)) return commonFolder(dotGit);
    if (folder === path.dirname(folder)) return null;
  }
}

function commonFolder(dotGit: string): string {
  const gitFolder = statSync(dotGit).isFile() ? pointedTo(dotGit) : dotGit;
  const pointer = path.join(gitFolder, "commondir");
  const common = existsSync(pointer) ? pointedTo(pointer) : gitFolder;
  return existsSync(common) ? realpathSync.native(common) : common;
}

function pointedTo(file: string): string {
  return path.resolve(
    path.dirname(file),
    readFileSync(file, "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
}
