import { measureJson } from "@agent-continuity/core/json/measure";
import { LIMITS } from "@agent-continuity/core/limits";
import { SnapshotError } from "./refusal.ts";

/** Less than this does no harm to parse, and the decoder refuses any nesting that the format does not have. */
const HARMLESS_BYTES = 2 * 1024 * 1024;

export function assertShallow(json: Uint8Array): void {
  if (json.length > HARMLESS_BYTES && measureJson(json).depth > LIMITS.jsonDepth) {
    throw new SnapshotError("limit_exceeded", "$", `The JSON is nested deeper than the limit of ${LIMITS.jsonDepth}`);
  }
}
