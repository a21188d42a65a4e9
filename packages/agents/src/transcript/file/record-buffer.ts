import { isUtf8 } from "node:buffer";
import { LIMITS } from "@agent-continuity/core/limits";
import type { Flaws } from "../row-source.ts";
import { Clipper } from "./clipper.ts";

/** Gathers the bytes of one JSON record, in bounded memory however long the record is. */
export class RecordBuffer {
  bytes = 0;
  #pieces: Buffer[] = [];
  #clipper: Clipper | undefined;

  push(piece: Buffer): void {
    if (piece.length === 0) return;
    this.bytes += piece.length;
    this.#pieces.push(piece);
    if (this.bytes <= LIMITS.messageBytes) return;
    this.#clipper ??= new Clipper();
    for (const held of this.#pieces.splice(0)) this.#clipper.push(held);
  }

  /** The record's text, after which the buffer is empty. Undefined when it could not be made small enough. */
  take(flaws: Flaws): string | undefined {
    const bytes = this.#clipper ? this.#clipper.finish() : joined(this.#pieces);
    flaws.clipped += this.#clipper?.clipped ?? 0;
    this.bytes = 0;
    this.#pieces = [];
    this.#clipper = undefined;
    return bytes && decode(bytes);
  }

  peek(): string {
    return joined(this.#pieces).toString();
  }
}

function joined(pieces: Buffer[]): Buffer {
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}

/** A record in which no byte above ASCII is valid UTF-8 was saved in Windows' Western code page. */
function decode(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) || /[^\0-\x7f\uFFFD]/.test(text)) return text;
  // Without `stream`, some versions of Node decode this code page as Latin-1.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}
