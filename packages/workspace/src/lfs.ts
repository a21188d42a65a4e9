// Git holds only a pointer to a Git LFS file. Its content travels as one more blob, known by the pointer's hash.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { GitObject } from "@agent-continuity/core/work/pack";
import type { Git } from "./git.ts";
import { type ListedObject, readObjects } from "./objects.ts";
import type { Scratch } from "./scratch.ts";
import type { WorkTree } from "@agent-continuity/home/work-tree";

const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;
export const MAX_POINTER_BYTES = 1024;

export interface LfsContent {
  hash: string;
  data: Buffer;
}

export function parsePointer(data: Buffer): { hash: string; size: number } | null {
  const [, hash, size] = (data.length < MAX_POINTER_BYTES && POINTER.exec(data.toString("latin1"))) || [];
  return hash === undefined ? null : { hash, size: Number(size) };
}

/** For the id of each pointer among `listed`, the file that has its content; null where this machine has none. */
export async function locateContent(
  tree: WorkTree,
  { git, lfsFolder }: Scratch,
  listed: ListedObject[],
): Promise<Map<string, { file: string | null; size: number }>> {
  const small = await readObjects(
    git,
    listed.filter(({ name, size }) => name !== "" && size < MAX_POINTER_BYTES),
  );
  const pointers = small.flatMap(({ id, data }) => {
    const pointer = parsePointer(data);
    return pointer ? [{ id, ...pointer }] : [];
  });
  if (pointers.length === 0) return new Map();
  const folders = [lfsFolder, await storageOf(tree, git)];
  const find = (hash: string) => folders.map((folder) => fileOf(folder, hash)).find((file) => existsSync(file)) ?? null;
  return new Map(pointers.map(({ id, hash, size }) => [id, { file: find(hash), size }]));
}

/** The objects that some pointer among them stands for. */
export function contentAmong(objects: GitObject[]): LfsContent[] {
  const pointers = objects.flatMap(({ data }) => parsePointer(data) ?? []);
  const [sizes, hashes] = [new Set(pointers.map(({ size }) => size)), new Set(pointers.map(({ hash }) => hash))];
  return objects
    .filter(({ data }) => sizes.has(data.length))
    .map(({ data }) => ({ hash: createHash("sha256").update(data).digest("hex"), data }))
    .filter(({ hash }) => hashes.has(hash));
}

export async function isLfsSetUp(git: Git): Promise<boolean> {
  return git.succeeds(["config", "--get-regexp", String.raw`^filter\.lfs\.(process|smudge)$`]);
}

/** Puts content where a checkout finds it, and `git push` later. */
export async function keepContent(tree: WorkTree, git: Git, contents: LfsContent[]): Promise<void> {
  if (contents.length === 0) return;
  const storage = await storageOf(tree, git);
  for (const { hash, data } of contents) {
    const file = fileOf(storage, hash);
    if (existsSync(file)) continue;
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, data);
    renameSync(`${file}.${process.pid}`, file);
  }
}

async function storageOf({ commonDir }: WorkTree, git: Git): Promise<string> {
  return path.resolve(commonDir, (await git.answer(["config", "--path", "lfs.storage"])) ?? "lfs");
}

function fileOf(storage: string, hash: string): string {
  return path.join(storage, "objects", hash.slice(0, 2), hash.slice(2, 4), hash);
}
