import { createHash } from "node:crypto";

/** Tells whether two values are the same, and is too short to give either away. */
export function digest(...values: unknown[]): number {
  return createHash("sha256").update(JSON.stringify(values)).digest().readUInt32BE();
}
