import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Git } from "./git.ts";
import type { WorkTree } from "@agent-continuity/home/work-tree";

/** A view of a repository that reads all its objects, but writes objects and indexes to a temporary folder. */
export interface Scratch {
  /** Its index starts as a copy of the user's, whose cached file times spare git from reading unchanged files. */
  files: Git;
  /** Its index is free for building trees. */
  git: Git;
  /** The file of that first index. */
  index: string;
  /** Where Git LFS is to put the content of the files that it reads. */
  lfsFolder: string;
}

export async function withScratch<T>(tree: WorkTree, use: (scratch: Scratch) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(path.join(tmpdir(), "agent-continuity-git-"));
  try {
    const objects = path.join(folder, "objects");
    mkdirSync(objects);
    const index = path.join(tree.gitDir, "index");
    const copy = path.join(folder, "index");
    // Git compares the index's own time with each file's, to catch edits made in the same instant.
    if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });

    // These objects last for a moment, so compressing them would only cost time.
    const files = new Git(tree.root).configured("core.compression=0", "core.looseCompression=0").with({
      GIT_OBJECT_DIRECTORY: objects,
      // Quoted, because a colon would otherwise separate two folders.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(tree.commonDir, "objects")),
      GIT_INDEX_FILE: copy,
    });
    const git = files
      .with({ GIT_INDEX_FILE: path.join(folder, "spare-index") })
      .configured("core.sparseCheckout=false");
    return await use({ files, git, index: copy, lfsFolder: path.join(folder, "lfs") });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
