import { LIMITS } from "../limits.ts";
import { SnapshotError } from "./refusal.ts";

/** Less than this does no harm to parse, and the decoder refuses any nesting that the format does not have. */
const HARMLESS_BYTES = 2 * 1024 * 1024;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** `JSON.parse` has no limit of its own, and megabytes of `[` would use up the heap before it gave an error. */
export function assertShallow(json: Uint8Array): void {
  if (json.length <= HARMLESS_BYTES) return;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === CLOSE_BRACKET || byte === CLOSE_BRACE) {
      depth--;
    } else if ((byte === OPEN_BRACKET || byte === OPEN_BRACE) && ++depth > LIMITS.jsonDepth) {
      throw new SnapshotError("limit_exceeded", "$", `The JSON is nested deeper than the limit of ${LIMITS.jsonDepth}`);
    }
  }
}
