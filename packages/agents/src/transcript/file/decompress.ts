import { gunzipSync } from "node:zlib";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { Decompress } from "fzstd";

const MIB = 1024 * 1024;
/** Transcripts shrink 5 to 50 times. A file that outgrows both of these is taken to expand without end. */
const MAX_RATIO = 1000;
const FREE_BYTES = 64 * MIB;
/** Node can only stream gzip asynchronously, and no agent writes it, so it is unpacked in memory. */
const MAX_GZIP_BYTES = 64 * MIB;
/** Small, since all that a piece expands to is held at once. */
const ZSTD_PIECE_BYTES = 1024;

export type Expander = (chunks: Iterable<Buffer>) => Iterable<Buffer>;

/** How to unpack a file that starts with these bytes; undefined when it is not compressed. */
export async function findExpander(file: string, head: Buffer): Promise<Expander | undefined> {
  if (head.toString("hex", 0, 2) === "1f8b") return (chunks) => gunzip(file, chunks);
  if (!/^(?:28b52ffd|5.2a4d18)/.test(head.toString("hex", 0, 4))) return undefined;
  const fzstd = await import("fzstd");
  return (chunks) => unzstd(file, chunks, fzstd.Decompress);
}

function* unzstd(file: string, chunks: Iterable<Buffer>, Decoder: typeof Decompress): Generator<Buffer> {
  let [read, expanded] = [0, 0];
  const output: Buffer[] = [];
  const decoder = new Decoder((bytes) => {
    expanded += bytes.length;
    if (expanded > FREE_BYTES && expanded > read * MAX_RATIO) throw endless(file);
    if (bytes.length > 0) output.push(Buffer.from(bytes));
  });
  try {
    for (const chunk of chunks) {
      for (let from = 0; from < chunk.length; from += ZSTD_PIECE_BYTES) {
        const piece = chunk.subarray(from, from + ZSTD_PIECE_BYTES);
        read += piece.length;
        decoder.push(piece);
        yield* output.splice(0);
      }
    }
    decoder.push(new Uint8Array(0), true);
    yield* output;
  } catch (error) {
    throw isContinuityError(error) ? error : damaged(file, error);
  }
}

function* gunzip(file: string, chunks: Iterable<Buffer>): Generator<Buffer> {
  const packed: Buffer[] = [];
  let size = 0;
  for (const chunk of chunks) {
    packed.push(chunk);
    size += chunk.length;
    if (size > MAX_GZIP_BYTES) throw largeGzip(file);
  }
  let bytes: Buffer;
  try {
    bytes = gunzipSync(Buffer.concat(packed), { maxOutputLength: MAX_GZIP_BYTES });
  } catch (error) {
    throw Reflect.get(Object(error), "code") === "ERR_BUFFER_TOO_LARGE" ? largeGzip(file) : damaged(file, error);
  }
  for (let from = 0; from < bytes.length; from += MIB) yield bytes.subarray(from, from + MIB);
}

function endless(file: string): ContinuityError {
  return new ContinuityError("limit_exceeded", `${file} expands past the limit of ${MAX_RATIO} times its size.`, {
    hint: "If it really is a transcript, decompress it and import the result.",
  });
}

function largeGzip(file: string): ContinuityError {
  return new ContinuityError(
    "limit_exceeded",
    `${file} expands past the limit of ${MAX_GZIP_BYTES / MIB} MiB for gzip.`,
    {
      hint: "Decompress it and import the result.",
    },
  );
}

function damaged(file: string, cause?: unknown): ContinuityError {
  return new ContinuityError("invalid_input", `${file} is compressed, but is damaged or cut short.`, {
    hint: "Get a whole copy of the file.",
    cause,
  });
}
