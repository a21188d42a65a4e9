export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be";

/** How a text file was saved, from its first bytes. `bomBytes` is the length of its byte order mark, if it has one. */
export function detectEncoding(bytes: Uint8Array): { encoding: TextEncoding; bomBytes: number } {
  const [first, second, third] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return { encoding: "utf-8", bomBytes: 3 };
  if (first === 0xff && second === 0xfe) return { encoding: "utf-16le", bomBytes: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: "utf-16be", bomBytes: 2 };
  if (isWideAscii(bytes, 1)) return { encoding: "utf-16le", bomBytes: 0 };
  if (isWideAscii(bytes, 0)) return { encoding: "utf-16be", bomBytes: 0 };
  return { encoding: "utf-8", bomBytes: 0 };
}

/** A file's text, however an editor saved it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const { encoding, bomBytes } = detectEncoding(bytes);
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes.subarray(bomBytes));
}

/** Eight characters, so that UTF-8 text with a stray NUL is not taken for UTF-16. */
const WIDE_SAMPLE_BYTES = 16;

function isWideAscii(bytes: Uint8Array, zeroAt: 0 | 1): boolean {
  const sample = bytes.subarray(0, WIDE_SAMPLE_BYTES);
  return sample.length === WIDE_SAMPLE_BYTES && sample.every((byte, index) => (byte === 0) === (index % 2 === zeroAt));
}
