import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { Git } from "./git.ts";

const PACK_TYPES = { commit: 1, tree: 2, blob: 3 } as const;

export interface GitObject {
  id: string;
  type: keyof typeof PACK_TYPES;
  data: Buffer;
}

export interface ListedObject {
  id: string;
  size: number;
  /** One of its paths. A commit or a top tree has none. */
  name: string;
}

/** The objects that someone who has the commits `known` still needs for `tips`. */
export async function listObjects(git: Git, tips: (string | null)[], known: string[]): Promise<ListedObject[]> {
  const wanted = tips.filter((tip) => tip !== null);
  // The trees are named too, or git would not subtract them from a tip that is itself a tree.
  const excluded = known.flatMap((commit) => [`^${commit}`, `^${commit}^{tree}`]);
  const listing = await git.bytes(["rev-list", "--objects", ...wanted, ...excluded, "--"]);
  const lines = await git.lines(["cat-file", "--batch-check=%(objectname) %(objectsize) %(rest)"], listing);
  return lines.map((line) => {
    const [id = "", size, ...name] = line.split(" ");
    return { id, size: Number(size), name: name.join(" ") };
  });
}

/** The objects in the form of `git cat-file --batch`. */
export function readObjects(git: Git, objects: { id: string }[]): Promise<Buffer> {
  return git.bytes(["cat-file", "--batch"], idLines(objects));
}

export function idLines(objects: { id: string }[]): string {
  return objects.map(({ id }) => `${id}\n`).join("");
}

/** Reads what `readObjects` gives. Null if it is anything else. */
export function parseObjects(batch: Buffer): GitObject[] | null {
  const objects: GitObject[] = [];
  for (let offset = 0; offset < batch.length;) {
    const header = /^([0-9a-f]{40,64}) (commit|tree|blob) (\d+)\n/.exec(batch.toString("latin1", offset, offset + 100));
    if (header === null) return null;
    const [line, id = "", type, size] = header;
    const start = offset + line.length;
    const end = start + Number(size);
    if (batch[end] !== 0x0a) return null;
    objects.push({ id, type: type as GitObject["type"], data: batch.subarray(start, end) });
    offset = end + 1;
  }
  return objects;
}

/** Stores objects from outside. Git computes their ids anew, and refuses malformed ones and paths such as `..` and `.git`. */
export async function storeObjects(git: Git, objects: GitObject[]): Promise<void> {
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
  header.writeUInt32BE(objects.length, 8);
  const entries = objects.flatMap((object) => [packEntryHeader(object), deflateSync(object.data, { level: 1 })]);
  const pack = Buffer.concat([header, ...entries]);
  const checksum = createHash(await git.text(["rev-parse", "--show-object-format"])).update(pack);
  await git.bytes(["index-pack", "--stdin", "--strict"], Buffer.concat([pack, checksum.digest()]));
}

/** The type and four bits of the size, then seven bits a byte. A set top bit means that another byte follows. */
function packEntryHeader({ type, data }: GitObject): Buffer {
  const bytes = [(PACK_TYPES[type] << 4) | (data.length & 0x0f)];
  for (let rest = data.length >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)));
}
