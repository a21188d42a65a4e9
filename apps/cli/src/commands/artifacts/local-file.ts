import { createHash } from "node:crypto";
import { createReadStream, realpathSync, statSync } from "node:fs";
import path from "node:path";
import type { ArtifactView } from "@agent-continuity/core/wire/attachments";
import { findRepository } from "@agent-continuity/workspace/repository";

export type LocalState = "same" | "changed" | "missing";

/** Relative to the repository for a file inside it, so that the path holds in every clone; else absolute. */
export function recordedPath(file: string, cwd: string): string {
  const absolute = path.join(realpathSync(path.dirname(path.resolve(cwd, file))), path.basename(file));
  const root = findRepository(cwd)?.root ?? findRepository(path.dirname(absolute))?.root;
  if (root === undefined) return absolute;
  const relative = path.relative(realpathSync(root), absolute);
  return relative.startsWith(`..${path.sep}`) ? absolute : relative;
}

export async function digestFile(file: string): Promise<{ sha256: string; size: number }> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { sha256: hash.digest("hex"), size };
}

export async function localState(artifact: ArtifactView, cwd: string): Promise<LocalState> {
  const file = path.resolve(findRepository(cwd)?.root ?? cwd, artifact.path);
  try {
    // The path may come from a colleague: never open a device or a pipe.
    const stats = statSync(file);
    if (!stats.isFile()) return "missing";
    return stats.size === artifact.size && (await digestFile(file)).sha256 === artifact.sha256 ? "same" : "changed";
  } catch {
    return "missing";
  }
}
