import { createHash } from "node:crypto";

const END_LENGTH = 64 * 1024;
/** A cut falls between words where it can, so that it leaves no half of a secret that redaction would miss. */
const MAX_WORD_LENGTH = 4096;

/** What is kept of an oversized text: its head and tail, its size and its hash. It takes the text piece by piece. */
export class Excerpt {
  readonly #hash = createHash("sha256");
  #bytes = 0;
  #head = "";
  #tail = "";
  #highSurrogate = "";

  push(piece: string): this {
    const text = this.#highSurrogate + piece;
    this.#highSurrogate = /[\uD800-\uDBFF]/.test(text.slice(-1)) ? text.slice(-1) : "";
    this.#take(this.#highSurrogate ? text.slice(0, -1) : text);
    return this;
  }

  finish(): string {
    this.#take(this.#highSurrogate);
    const lastSpace = Math.max(this.#head.lastIndexOf(" "), this.#head.lastIndexOf("\n"));
    const head = lastSpace > END_LENGTH - MAX_WORD_LENGTH ? this.#head.slice(0, lastSpace) : this.#head;
    const tail = this.#tail.slice(this.#tail.slice(0, MAX_WORD_LENGTH).search(/\s/) + 1);
    const note = `[truncated: the middle is left out; the whole was ${this.#bytes} bytes, sha256 ${this.#hash.digest("hex")}]`;
    return `${head.replace(/[\uD800-\uDBFF]$/, "")}\n${note}\n${tail.replace(/^[\uDC00-\uDFFF]/, "")}`;
  }

  #take(text: string): void {
    this.#hash.update(text);
    this.#bytes += Buffer.byteLength(text);
    this.#head += text.slice(0, END_LENGTH - this.#head.length);
    this.#tail = (this.#tail + text.slice(-END_LENGTH)).slice(-END_LENGTH);
  }
}
