// A SQLite file as it stood at its last commit, read without a lock and without writing beside it.
// The layout of the write-ahead log is at sqlite.org/fileformat2.html.
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const BIG_ENDIAN_MAGIC = 0x377f0683;
/** The two bytes of the database's header that say whether it uses a log. */
const JOURNAL_MODE_OFFSETS = [18, 19];

type Checksum = [number, number];

export class SqliteSnapshot {
  size: number;
  readonly #file: string;
  readonly #database: number;
  readonly #log: number | undefined;
  readonly #logHeader: Buffer;
  readonly #pageSize: number;
  /** For each page that the log has a newer copy of, where that copy is. */
  readonly #logged = new Map<number, number>();

  constructor(file: string) {
    this.#file = file;
    this.#database = openSync(file, "r");
    this.#log = existsSync(`${file}-wal`) ? openSync(`${file}-wal`, "r") : undefined;
    this.#logHeader = this.#readLog(0, LOG_HEADER_BYTES);
    const stated = readAt(this.#database, 16, 2).readUInt16BE();
    this.#pageSize = stated === 1 ? 65_536 : stated;
    this.size = fstatSync(this.#database).size;
    if (this.#logHeader.readUInt32BE(8) === this.#pageSize) this.#indexLog();
  }

  /** SQLite never reads across the end of a page. */
  read(into: Uint8Array, offset: number): void {
    const logged = this.#logged.get(Math.floor(offset / this.#pageSize) + 1);
    if (logged === undefined) into.set(readAt(this.#database, offset, into.length));
    else into.set(this.#readLog(logged + (offset % this.#pageSize), into.length));
    // The log is applied here, so SQLite must not look for one.
    if (offset === 0) for (const index of JOURNAL_MODE_OFFSETS) into[index] = 1;
  }

  /** Once its owner starts the log afresh, the pages noted here are overwritten. */
  assertUnmoved(): void {
    if (this.#logged.size === 0 || this.#readLog(0, LOG_HEADER_BYTES).equals(this.#logHeader)) return;
    throw new ContinuityError("conflict", `${this.#file} was rearranged while it was being read.`, {
      hint: "Run the command again.",
    });
  }

  close(): void {
    closeSync(this.#database);
    if (this.#log !== undefined) closeSync(this.#log);
  }

  #indexLog(): void {
    const header = this.#logHeader;
    const bigEndian = header.readUInt32BE(0) === BIG_ENDIAN_MAGIC;
    const frameBytes = FRAME_HEADER_BYTES + this.#pageSize;
    const uncommitted = new Map<number, number>();
    let sum = checksum([0, 0], header.subarray(0, 24), bigEndian);
    for (let offset = LOG_HEADER_BYTES; ; offset += frameBytes) {
      const frame = this.#readLog(offset, frameBytes);
      const page = frame.readUInt32BE(0);
      if (page === 0 || !frame.subarray(8, 16).equals(header.subarray(16, 24))) return;
      sum = checksum(checksum(sum, frame.subarray(0, 8), bigEndian), frame.subarray(FRAME_HEADER_BYTES), bigEndian);
      if (sum[0] !== frame.readUInt32BE(16) || sum[1] !== frame.readUInt32BE(20)) return;
      uncommitted.set(page, offset + FRAME_HEADER_BYTES);
      const pagesAfterCommit = frame.readUInt32BE(4);
      if (pagesAfterCommit === 0) continue;
      for (const [number, place] of uncommitted) this.#logged.set(number, place);
      uncommitted.clear();
      this.size = pagesAfterCommit * this.#pageSize;
    }
  }

  #readLog(offset: number, length: number): Buffer {
    return this.#log === undefined ? Buffer.alloc(length) : readAt(this.#log, offset, length);
  }
}

/** Past the file's end there are zeros. */
function readAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  readSync(descriptor, bytes, 0, length, offset);
  return bytes;
}

function checksum([first, second]: Checksum, bytes: Buffer, bigEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let offset = 0; offset + 8 <= bytes.length; offset += 8) {
    first = (first + words.getUint32(offset, !bigEndian) + second) >>> 0;
    second = (second + words.getUint32(offset + 4, !bigEndian) + first) >>> 0;
  }
  return [first, second];
}
