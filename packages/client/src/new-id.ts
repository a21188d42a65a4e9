import { randomFillSync } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { idFromHex, type IdPrefix } from "@agent-continuity/core/ids";

export function newId(prefix: IdPrefix): string {
  return idFromHex(prefix, randomBytes(16).toString("hex"));
}

/** Straight from the system where it can be, as node:crypto takes a tenth of a quick command's time to load. */
function randomBytes(count: number): Buffer {
  const bytes = Buffer.alloc(count);
  try {
    const device = openSync("/dev/urandom", "r");
    const filled = readSync(device, bytes);
    closeSync(device);
    return filled === count ? bytes : randomFillSync(bytes);
  } catch {
    return randomFillSync(bytes);
  }
}
