import { randomUUID } from "node:crypto";
import { idFromHex, type IdPrefix } from "@agent-continuity/core/ids";

/** 32 hex digits. `randomUUID` draws from a buffer, which makes it far cheaper than `randomBytes`. */
export function randomHex(): string {
  return randomUUID().replaceAll("-", "");
}

export function randomId(prefix: IdPrefix): string {
  return idFromHex(prefix, randomHex());
}
