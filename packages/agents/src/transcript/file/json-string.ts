export const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Finds where a JSON string ends, in bytes that arrive in chunks. */
export class StringScanner {
  #escaped = false;

  /** The index of the closing quote, or -1 when the string goes on in the next chunk. */
  end(chunk: Buffer, from: number): number {
    let index = this.#escaped ? from + 1 : from;
    for (; index < chunk.length && chunk[index] !== QUOTE; index += 1) {
      if (chunk[index] === BACKSLASH) index += 1;
    }
    this.#escaped = index > chunk.length;
    return index < chunk.length ? index : -1;
  }
}
