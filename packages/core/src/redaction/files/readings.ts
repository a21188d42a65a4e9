// The text that is in a file, whatever its encoding, and whether or not it is a text file.

export interface Reading {
  text: string;
  /** False for the pieces of text that a binary file holds. */
  hasLines: boolean;
}

const SAMPLE_BYTES = 8192;
/** Random bytes make a shorter run of printable ones often enough to spell a password now and then. */
const MIN_RUN_BYTES = 16;
const NEWLINE = 10;

export function* readingsOf(content: Uint8Array): Generator<Reading> {
  yield read(content);
  // Without its NUL bytes, ASCII in UTF-16 or UTF-32 reads like any other.
  if (content.includes(0)) yield read(withoutNuls(content));
}

function read(content: Uint8Array): Reading {
  const sample = content.subarray(0, SAMPLE_BYTES);
  const hasLines = sample.filter((byte) => byte < 128 && !isPrintable(byte)).length <= sample.length / 50;
  // What is left of a byte order mark is no character.
  const text = new TextDecoder().decode(hasLines ? content : printableRuns(content)).replace(/^\ufffd+/, "");
  return { text, hasLines };
}

/** White space and a terminal's escape count too. */
function isPrintable(byte: number): boolean {
  return (byte >= 32 && byte < 127) || (byte >= 9 && byte <= 13) || byte === 27;
}

/** As `strings` gives them, but with a blank line between them, so that no name is linked to the next run. */
function printableRuns(content: Uint8Array): Uint8Array {
  const runs = new Uint8Array(Math.ceil(content.length * (1 + 1 / MIN_RUN_BYTES)) + 2);
  let length = 0;
  for (let start = 0; start + MIN_RUN_BYTES <= content.length;) {
    // Looking backwards from where the shortest run would end skips most bytes.
    let at = start + MIN_RUN_BYTES - 1;
    while (at >= start && isPrintable(content[at] ?? 0)) at--;
    if (at < start) {
      for (at = start; isPrintable(content[at] ?? 0); at++) runs[length++] = content[at] ?? 0;
      runs.fill(NEWLINE, length, (length += 2));
    }
    start = at + 1;
  }
  return runs.subarray(0, length);
}

function withoutNuls(content: Uint8Array): Uint8Array {
  const kept = new Uint8Array(content.length);
  let length = 0;
  for (let at = 0; at < content.length; at++) if (content[at]) kept[length++] = content[at] ?? 0;
  return kept.subarray(0, length);
}
