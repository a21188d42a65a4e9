import { idFromHex, type IdPrefix } from "../ids.ts";
import { sha256Hex } from "../log/chain.ts";

export function digestOf(...parts: (string | undefined)[]): string {
  return sha256Hex(JSON.stringify(parts));
}

/** The same parts give the same id on every machine, which is what makes an import safe to repeat. */
export function derivedId(prefix: IdPrefix, ...parts: (string | undefined)[]): string {
  return idFromHex(prefix, digestOf(prefix, ...parts));
}
