import { gunzipSync } from "node:zlib";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";

const MIB = 1024 * 1024;
/** Transcripts shrink 5 to 50 times. A file that outgrows both of these is taken to expand without end. */
const MAX_RATIO = 1000;
const FREE_BYTES = 64 * MIB;
/** Node can only stream gzip asynchronously, and no agent writes it, so it is unpacked in memory. */
const MAX_GZIP_BYTES = 64 * MIB;
/** On corrupt input the decoder neither throws nor advances. */
const MAX_IDLE_STEPS = 10_000;

export type Expander = (chunks: Iterable<Buffer>) => Iterable<Buffer>;

/** How to unpack a file that starts with these bytes; undefined when it is not compressed. */
export async function findExpander(file: string, head: Buffer): Promise<Expander | undefined> {
  if (head.toString("hex", 0, 2) === "1f8b") return (chunks) => gunzip(file, chunks);
  if (!/^(?:28b52ffd|5.2a4d18)/.test(head.toString("hex", 0, 4))) return undefined;
  const { ZSTDDecoder } = await import("zstddec/stream");
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return (chunks) => unzstd(file, chunks, (input) => decoder.decodeStreaming(input));
}

function* unzstd(
  file: string,
  chunks: Iterable<Buffer>,
  decode: (input: Iterable<Uint8Array>) => Iterable<Uint8Array>,
): Generator<Buffer> {
  let [read, expanded, idleSteps] = [0, 0, 0];
  let abandoned = false;
  function* input(): Generator<Buffer> {
    for (const chunk of chunks) {
      // In small pieces, so that `read` is close to what the decoder has really used.
      for (let from = 0; from < chunk.length && !abandoned; from += 4096) {
        read += Math.min(4096, chunk.length - from);
        idleSteps = 0;
        yield chunk.subarray(from, from + 4096);
      }
      if (abandoned) return;
    }
  }

  const output = decode(input())[Symbol.iterator]();
  try {
    for (let step = output.next(); !step.done; step = output.next()) {
      expanded += step.value.length;
      if (expanded > FREE_BYTES && expanded > read * MAX_RATIO) throw endless(file);
      if (step.value.length > 0) yield Buffer.from(step.value.buffer, step.value.byteOffset, step.value.length);
      else if ((idleSteps += 1) > MAX_IDLE_STEPS) throw damaged(file);
    }
  } catch (error) {
    throw isContinuityError(error) ? error : damaged(file, error);
  } finally {
    abandoned = true;
    if (expanded <= FREE_BYTES) drain(output);
  }
}

/** The decoder frees its memory only when it comes to the end of its input. */
function drain(output: Iterator<Uint8Array>): void {
  try {
    for (let steps = 0; steps < 64 && !output.next().done;) steps += 1;
  } catch {
    // It reports the input as cut short, which it was.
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
