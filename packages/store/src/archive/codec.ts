// Between records and an archive's bytes: JSON Lines, closed by a checksum, in gzip.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import {
  ARCHIVE_FORMAT,
  ARCHIVE_VERSION,
  type ArchiveRecord,
  archiveRecord,
} from "@agent-continuity/core/archive/records";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { measureJson } from "@agent-continuity/core/json/measure";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";

/** Room for the largest blob in base64, or the largest message with every character escaped. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;
const MAX_HEADER_BYTES = 4096;
/** Room for all that one request can hold, and for what the store adds to it. */
const MAX_VALUES = 2 * LIMITS.requestValues;
const NEWLINE = 0x0a;

/** An archive that can be read more than once. */
export type ArchiveSource = () => AsyncIterable<Uint8Array>;

export function encodeArchive(storeId: string, records: AsyncIterable<ArchiveRecord>): Readable {
  async function* lines(): AsyncGenerator<string> {
    const checksum = createHash("sha256");
    let count = 0;
    const line = (record: ArchiveRecord) => {
      const text = `${JSON.stringify(record)}\n`;
      checksum.update(text);
      count += 1;
      return text;
    };
    const created_at = new Date().toISOString();
    yield line({ record: "header", format: ARCHIVE_FORMAT, version: ARCHIVE_VERSION, store_id: storeId, created_at });
    for await (const record of records) yield line(record);
    yield `${JSON.stringify({ record: "end", records: count, sha256: checksum.digest("hex") })}\n`;
  }
  // A failure reaches the reader through the last stream, which `pipeline` destroys with it.
  return pipeline(Readable.from(lines(), { objectMode: false }), createGzip(), () => {});
}

/** Gives each record as it is read. Only reaching the end shows that the archive is whole. */
export async function* decodeArchive(source: ArchiveSource): AsyncGenerator<ArchiveRecord> {
  const checksum = createHash("sha256");
  let count = 0;
  let hasEnded = false;
  for await (const line of withoutLoops(splitLines(gunzipped(source)))) {
    if (hasEnded) throw damaged("it goes on after its last record");
    const record = count === 0 ? parseHeader(line) : parseRecord(line, count + 1);
    if (record.record === "end") {
      if (record.records !== count || record.sha256 !== checksum.digest("hex"))
        throw damaged("its checksum does not match");
      hasEnded = true;
      continue;
    }
    checksum.update(line);
    count += 1;
    yield record;
  }
  if (!hasEnded) throw count === 0 ? notAnArchive() : damaged("it is cut short");
}

export function damaged(reason: string): ContinuityError {
  return new ContinuityError("integrity_failure", `The archive is damaged: ${reason}.`, {
    hint: "Nothing was changed.",
  });
}

function notAnArchive(): ContinuityError {
  return new ContinuityError("invalid_input", "This is not an archive that agent-continuity wrote.", {
    hint: "Give the .jsonl.gz file that `backup` made. For a transcript, use `import`.",
  });
}

/** A browser may have unpacked the file as it downloaded it, so plain lines are read too. */
async function* gunzipped(source: ArchiveSource): AsyncGenerator<Uint8Array> {
  try {
    yield* (await startsLikeGzip(source)) ? pipeline(Readable.from(source()), createGunzip(), () => {}) : source();
  } catch (error) {
    const code = isContinuityError(error) ? undefined : (error as NodeJS.ErrnoException).code;
    if (!code?.startsWith("Z_")) throw error;
    throw damaged(code === "Z_BUF_ERROR" ? "it is cut short" : "it does not decompress");
  }
}

async function startsLikeGzip(source: ArchiveSource): Promise<boolean> {
  for await (const chunk of source()) return chunk[0] === 0x1f;
  return false;
}

async function* splitLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  let size = 0;
  let isFirst = true;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end + 1)]);
      [parts, size, start, isFirst] = [[], 0, end + 1, false];
    }
    parts.push(chunk.subarray(start));
    size += chunk.length - start;
    if (isFirst && size > MAX_HEADER_BYTES) throw notAnArchive();
    assertSize("A record of the archive", size, MAX_LINE_BYTES);
  }
  if (size > 0 && !isFirst) throw damaged("it is cut short");
}

/**
 * No record stands twice in an archive, while a small file that expands without end must repeat itself. Holding each
 * line against the last one whose number was a power of two finds a loop of any length (Brent's method).
 */
async function* withoutLoops(lines: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let landmark: Buffer | undefined;
  let number = 0;
  for await (const line of lines) {
    number += 1;
    if (landmark?.equals(line)) throw damaged(`line ${number} repeats an earlier one`);
    if (Number.isInteger(Math.log2(number))) landmark = line;
    yield line;
  }
}

function parseHeader(line: Buffer): ArchiveRecord {
  const header = parseJson(line) as { format?: unknown; version?: unknown } | undefined;
  if (header?.format !== ARCHIVE_FORMAT) throw notAnArchive();
  if (typeof header.version === "number" && header.version > ARCHIVE_VERSION) {
    throw new ContinuityError(
      "invalid_input",
      `The archive has format version ${header.version}, which is newer than this program.`,
      {
        hint: "Upgrade agent-continuity.",
      },
    );
  }
  return parseRecord(line, 1);
}

function parseRecord(line: Buffer, number: number): ArchiveRecord {
  const { data } = archiveRecord.safeParse(parseJson(line));
  if (!data) throw damaged(`line ${number} is no valid record`);
  return data;
}

function parseJson(line: Buffer): unknown {
  if (isTooDense(line)) return undefined;
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/** Whether parsing it could use up the heap. A value takes at least a byte, so short JSON needs no measuring. */
export function isTooDense(json: Buffer | string): boolean {
  return (
    json.length > MAX_VALUES && measureJson(typeof json === "string" ? Buffer.from(json) : json).values > MAX_VALUES
  );
}
