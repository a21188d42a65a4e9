import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { type GitObject, parseObjects } from "@agent-continuity/core/work/pack";
import type { Git } from "./git.ts";

const PACK_TYPES = { commit: 1, tree: 2, blob: 3 } as const;

export interface ListedObject {
  id: string;
  size: number;
  /** One of its paths. A commit or a top tree has none. */
  name: string;
}

/** The objects that someone who has the commits `known` still needs for `tips`. */
export async function listObjects(
  git: Git,
  tips: (string | null | undefined)[],
  known: string[],
  ...options: string[]
): Promise<ListedObject[]> {
  const wanted = tips.filter((tip) => typeof tip === "string");
  // The trees are named too, or git would not subtract them from a tip that is itself a tree.
  const excluded = known.flatMap((commit) => [`^${commit}`, `^${commit}^{tree}`]);
  const listing = await git.bytes(["rev-list", "--objects", ...options, ...wanted, ...excluded, "--"]);
  const lines = await git.lines(["cat-file", "--batch-check=%(objectname) %(objectsize) %(rest)"], listing);
  return lines.map((line) => {
    const [id = "", size, ...name] = line.split(" ");
    return { id, size: Number(size), name: name.join(" ") };
  });
}

export async function readObjects(git: Git, objects: { id: string }[]): Promise<GitObject[]> {
  if (objects.length === 0) return [];
  const read = parseObjects(await git.bytes(["cat-file", "--batch"], idLines(objects)));
  if (read === null) throw new Error("git did not return the objects that it listed.");
  return read;
}

export function idLines(objects: { id: string }[]): string {
  return objects.map(({ id }) => `${id}\n`).join("");
}

/** Stores objects from outside. Git computes their ids anew, and refuses malformed ones and paths such as `..` and `.git`. */
export async function storeObjects(git: Git, objects: GitObject[]): Promise<void> {
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
  header.writeUInt32BE(objects.length, 8);
  const entries = objects.flatMap((object) => [packEntryHeader(object), deflateSync(object.data, { level: 1 })]);
  const pack = Buffer.concat([header, ...entries]);
  const checksum = createHash(await git.text(["rev-parse", "--show-object-format"])).update(pack);
  // Not --strict, which also wants every object that these link to: a partial clone lacks some.
  await git.bytes(["index-pack", "--stdin", "--fsck-objects"], Buffer.concat([pack, checksum.digest()]));
}

/** The type and four bits of the size, then seven bits a byte. A set top bit means that another byte follows. */
function packEntryHeader({ type, data }: GitObject): Buffer {
  const bytes = [(PACK_TYPES[type] << 4) | (data.length & 0x0f)];
  for (let rest = data.length >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)));
}
