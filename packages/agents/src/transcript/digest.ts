import { createHash } from "node:crypto";

/** Tells whether two values are the same, and is too short to give either away. */
export function digest(...values: unknown[]): number {
  return createHash("sha256").update(JSON.stringify(values)).digest().readUInt32BE();
}

/** For keys, of which a transcript has too many for 32 bits. */
export function wideDigest(text: string): number {
  return createHash("sha256").update(text).digest().readUIntBE(0, 6);
}
