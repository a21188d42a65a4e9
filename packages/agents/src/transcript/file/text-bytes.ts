import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { encodingOf, textDecoder, type TextOrigin } from "@agent-continuity/home/text-file";
import { type Expander, findExpander } from "./decompress.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file's text as UTF-8, however it was encoded or compressed. It ends where the file ended when it was opened. */
export class TextBytes {
  readonly size: number;
  readonly head: Buffer;
  /** How far into the file the latest read went. */
  position = 0;
  readonly #descriptor: number;
  readonly #origin: TextOrigin;
  #expand: Expander | undefined;

  static async open(file: string, encoding?: string): Promise<TextBytes> {
    const bytes = new TextBytes(openFile(file), { name: file, encoding });
    bytes.#expand = await findExpander(file, bytes.head);
    return bytes;
  }

  private constructor(descriptor: number, origin: TextOrigin) {
    this.#origin = origin;
    this.#descriptor = descriptor;
    this.size = fstatSync(descriptor).size;
    this.head = Buffer.concat([...this.stored(0, 16)]);
  }

  get file(): string {
    return this.#origin.name;
  }

  /** Whether the text is in the file as it is, so that reading can start in the middle. */
  get seekable(): boolean {
    return !this.#expand && encodingOf(this.head, this.#origin.encoding).encoding === "utf-8";
  }

  /** `from` counts the text's bytes, without a byte order mark. */
  chunks(from = 0): Iterable<Buffer> {
    if (this.seekable) return this.stored(from + encodingOf(this.head).bomBytes);
    return asUtf8(this.#expand?.(this.stored(0)) ?? this.stored(0), this.#origin);
  }

  /** Refuses a file with any bytes that are not text. It may end inside a character, while it is being written. */
  assertText(): void {
    const decode = textDecoder(Buffer.alloc(0), { ...this.#origin, encoding: undefined });
    for (const chunk of this.chunks()) decode(chunk);
  }

  /** Unpacks a compressed file into nothing, so that a damaged or endless one is refused before any of it is used. */
  assertUnpacks(): void {
    if (!this.#expand) return;
    for (const _chunk of this.#expand(this.stored(0))) continue;
  }

  *stored(from: number, to: number = this.size): Generator<Buffer> {
    for (let position = from; position < to;) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, to - position));
      const length = readSync(this.#descriptor, chunk, 0, chunk.length, position);
      if (length === 0) return;
      this.position = position += length;
      yield chunk.subarray(0, length);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** UTF-8 is passed on unchecked, so that a bad byte damages only its own record. */
function* asUtf8(chunks: Iterable<Buffer>, origin: TextOrigin): Generator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined;
  for (const chunk of chunks) {
    if (convert) {
      yield convert(chunk);
      continue;
    }
    const { encoding, bomBytes } = encodingOf(chunk, origin.encoding);
    const decode = textDecoder(chunk, origin);
    convert = (bytes) => (encoding === "utf-8" ? bytes : Buffer.from(decode(bytes)));
    yield convert(chunk.subarray(bomBytes));
  }
}

function openFile(file: string): number {
  try {
    // Asked first, because opening a pipe would wait for its writer.
    if (statSync(file).isFile()) return openSync(file, "r");
  } catch (cause) {
    const code: unknown = Reflect.get(Object(cause), "code");
    if (code === "ENOENT" || code === "ENOTDIR") {
      throw new ContinuityError("not_found", `There is no file ${file}.`, { hint: "Check the path.", cause });
    }
    throw new ContinuityError("invalid_input", `${file} cannot be read (${String(code)}).`, {
      hint: "Check the path and the file's permissions.",
      cause,
    });
  }
  throw new ContinuityError("invalid_input", `${file} is not a regular file.`, {
    hint: "Name transcript files, or find them with `import --from AGENT`.",
  });
}
