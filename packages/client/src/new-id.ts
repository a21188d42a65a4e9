import { createHash, randomUUID } from "node:crypto";
import { idFromHex, type IdPrefix } from "@agent-continuity/core/ids";

export function newId(prefix: IdPrefix): string {
  return idFromHex(prefix, randomUUID().replaceAll("-", ""));
}

export function sha256Hex(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
