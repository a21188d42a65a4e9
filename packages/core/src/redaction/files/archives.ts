// Opens gzip, zip and tar in memory, one member at a time, within an allowance that nested archives share.
import { constants, gunzipSync, inflateRawSync } from "node:zlib";

export interface Member {
  path: string;
  content: Buffer;
}

/** What may still be unpacked. */
export interface Allowance {
  bytes: number;
  members: number;
}

export class UnsearchableArchive extends Error {}

const CLOSED_FORMATS: [name: string, start: RegExp][] = [
  ["xz", /^fd377a585a00/],
  ["bzip2", /^425a683.314159265359/],
  ["zstd", /^28b52ffd/],
  ["lz4", /^04224d18/],
  ["7z", /^377abcaf271c/],
  ["rar", /^526172211a07/],
];

/** Null for what is no archive. */
export function membersOf(path: string, content: Buffer, allowance: Allowance): Iterable<Member> | null {
  const head = content.toString("hex", 0, 10);
  const closed = CLOSED_FORMATS.find(([, start]) => start.test(head));
  if (closed) throw new UnsearchableArchive(`it is packed with ${closed[0]}`);
  if (head.startsWith("1f8b08")) return counted(gzipMember(path, content, allowance), allowance);
  if (head.startsWith("504b0304")) return counted(zipMembers(content, allowance), allowance);
  if (content.toString("latin1", 257, 262) === "ustar") return counted(tarMembers(content), allowance);
  return null;
}

function* counted(members: Iterable<Member>, allowance: Allowance): Generator<Member> {
  try {
    for (const member of members) {
      if (--allowance.members < 0) throw new UnsearchableArchive("it holds too many files");
      yield member;
    }
  } catch (cause) {
    if (cause instanceof UnsearchableArchive) throw cause;
    const isTooLarge = (cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    throw new UnsearchableArchive(isTooLarge ? "it unpacks to too much" : "it is damaged, or of a rare kind", {
      cause,
    });
  }
}

function unpack(method: typeof gunzipSync, packed: Buffer, allowance: Allowance): Buffer {
  // What a cut-off download still holds can be read by others too.
  const content = method(packed, { maxOutputLength: allowance.bytes + 1, finishFlush: constants.Z_SYNC_FLUSH });
  return charge(content, allowance);
}

function charge(content: Buffer, allowance: Allowance): Buffer {
  allowance.bytes -= content.length;
  if (allowance.bytes < 0) throw new UnsearchableArchive("it unpacks to too much");
  return content;
}

function textAt(bytes: Buffer, start: number, maxLength: number): string {
  return bytes.toString("utf8", start, start + maxLength).split("\0", 1)[0] ?? "";
}

const GZIP_HAS_EXTRA = 4;
const GZIP_HAS_NAME = 8;

function* gzipMember(path: string, gzip: Buffer, allowance: Allowance): Generator<Member> {
  const flags = gzip.readUInt8(3);
  const nameAt = flags & GZIP_HAS_EXTRA ? 12 + gzip.readUInt16LE(10) : 10;
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const inner = flags & GZIP_HAS_NAME ? folder + textAt(gzip, nameAt, 255) : path.replace(/\.gz$/i, "");
  yield { path: inner, content: unpack(gunzipSync, gzip, allowance) };
}

const ZIP_DIRECTORY_END = Buffer.from("504b0506", "hex");
const ZIP_DIRECTORY_ENTRY = 0x02014b50;
const ZIP_ENCRYPTED = 1;
const ZIP_STORED = 0;
const ZIP_DEFLATED = 8;

function* zipMembers(zip: Buffer, allowance: Allowance): Generator<Member> {
  const end = zip.lastIndexOf(ZIP_DIRECTORY_END);
  if (end < 0) throw new UnsearchableArchive("it is damaged");
  let entry = zip.readUInt32LE(end + 16);
  do {
    if (zip.readUInt32LE(entry) !== ZIP_DIRECTORY_ENTRY) throw new UnsearchableArchive("it is damaged");
    if (zip.readUInt16LE(entry + 8) & ZIP_ENCRYPTED) throw new UnsearchableArchive("it is locked with a password");
    const method = zip.readUInt16LE(entry + 10);
    if (method !== ZIP_STORED && method !== ZIP_DEFLATED) throw new UnsearchableArchive("its packing is unusual");
    const nameLength = zip.readUInt16LE(entry + 28);
    const header = zip.readUInt32LE(entry + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    // Packed bytes are charged too, or entries that overlap could have the same ones read over and over.
    const packed = charge(zip.subarray(start, start + zip.readUInt32LE(entry + 20)), allowance);
    yield {
      path: textAt(zip, entry + 46, nameLength).replaceAll("\\", "/"),
      content: method === ZIP_STORED ? packed : unpack(inflateRawSync, packed, allowance),
    };
    entry += 46 + nameLength + zip.readUInt16LE(entry + 30) + zip.readUInt16LE(entry + 32);
  } while (entry + 46 <= end && zip.readUInt32LE(entry) === ZIP_DIRECTORY_ENTRY);
}

const TAR_BLOCK = 512;

function* tarMembers(tar: Buffer): Generator<Member> {
  let longName: string | undefined;
  for (let at = 0; at + TAR_BLOCK <= tar.length;) {
    const header = tar.subarray(at, (at += TAR_BLOCK));
    // Empty blocks end an archive, but another may have been appended.
    if (header[0] === 0) continue;
    const size = Number.parseInt(textAt(header, 124, 12), 8);
    if (!(size >= 0)) throw new UnsearchableArchive("it is damaged");
    const content = tar.subarray(at, at + size);
    at += Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
    const type = textAt(header, 156, 1);
    if (type === "L") longName = textAt(content, 0, 4096);
    else if (type === "x") longName = /^\d+ path=(.*)$/m.exec(textAt(content, 0, 8192))?.[1];
    else {
      const folder = textAt(header, 257, 6) === "ustar" ? textAt(header, 345, 155) : "";
      yield { path: longName ?? (folder && `${folder}/`) + textAt(header, 0, 100), content };
      longName = undefined;
    }
  }
}
