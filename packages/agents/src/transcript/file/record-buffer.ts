import { isUtf8 } from "node:buffer";
import { LIMITS } from "@agent-continuity/core/limits";
import { textDecoder } from "@agent-continuity/home/text-file";
import type { Flaws } from "../row-source.ts";
import { jsonTokenizer, ValueBuilder } from "./json-stream.ts";

/** Gathers the bytes of one JSON record, in bounded memory however long the record is. */
export class RecordBuffer {
  bytes = 0;
  #pieces: Buffer[] = [];
  #oversized: OversizedRecord | undefined;

  push(piece: Buffer): void {
    if (piece.length === 0) return;
    this.bytes += piece.length;
    this.#pieces.push(piece);
    if (this.bytes <= LIMITS.messageBytes) return;
    this.#oversized ??= new OversizedRecord();
    for (const held of this.#pieces.splice(0)) this.#oversized.push(held);
  }

  /** The record's text, after which the buffer is empty. Undefined when it is no UTF-8, or cannot be made small enough. */
  take(flaws: Flaws): string | undefined {
    const [oversized, pieces] = [this.#oversized, this.#pieces];
    this.bytes = 0;
    this.#pieces = [];
    this.#oversized = undefined;
    if (oversized) return oversized.finish(flaws);
    const bytes = pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
    return isUtf8(bytes) ? bytes.toString() : undefined;
  }
}

class OversizedRecord {
  readonly #decode = textDecoder(Buffer.alloc(0), { name: "A record" });
  readonly #tokenize = jsonTokenizer();
  #builder: ValueBuilder | undefined = new ValueBuilder();

  push(piece: Buffer): void {
    try {
      if (this.#builder) for (const token of this.#tokenize(this.#decode(piece))) this.#builder.add(token);
    } catch {
      this.#builder = undefined;
    }
  }

  finish(flaws: Flaws): string | undefined {
    flaws.clipped += this.#builder?.clipped ?? 0;
    try {
      return JSON.stringify(this.#builder?.value);
    } catch {
      // It is nested too deeply to write.
      return undefined;
    }
  }
}
