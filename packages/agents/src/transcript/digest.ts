import { createHash } from "node:crypto";

/** Tells whether two values are the same, and is too short to give either away. */
export function digest(...values: unknown[]): number {
  return createHash("sha256").update(JSON.stringify(values)).digest().readUInt32BE();
}

const FNV_OFFSET = 0x81_1c_9d_c5;
const FNV_PRIME = 0x01_00_01_93;

/** Like `digest`, for what is done to every record: on a short text, setting SHA-256 up costs more than reading it. */
export function checksum(...texts: string[]): number {
  let sum = FNV_OFFSET;
  for (const text of texts) {
    for (let index = 0; index < text.length; index += 1) sum = Math.imul(sum ^ text.charCodeAt(index), FNV_PRIME);
  }
  // Thirty bits fit in a small integer, which a map holds without a box.
  return sum >>> 2;
}
