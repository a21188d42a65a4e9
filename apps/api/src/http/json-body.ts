import { isUtf8 } from "node:buffer";
import { ContinuityError } from "@agent-continuity/core/errors";
import { measureJson } from "@agent-continuity/core/json/measure";
import { LIMITS } from "@agent-continuity/core/limits";

/** The levels that a request wraps around an event's own values. The store holds those to the exact limit. */
const ENVELOPE_DEPTH = 4;

/** Reads a request's body. A key named `__proto__` stays plain data, since transcripts may well hold one. */
export function parseJsonBody(bytes: Buffer): unknown {
  if (bytes.length === 0) return {};
  if (!isUtf8(bytes)) throw new ContinuityError("invalid_input", "The request's body is not valid UTF-8.");
  assertAffordable(bytes);
  const text = bytes.toString();
  try {
    return JSON.parse(text.startsWith("\uFEFF") ? text.slice(1) : text);
  } catch (error) {
    // The parser's own message may quote the body.
    const place = / at position \d+/.exec(String(error))?.[0] ?? "";
    throw new ContinuityError("invalid_input", `The request's body is not valid JSON${place}.`);
  }
}

function assertAffordable(bytes: Buffer): void {
  const { depth, values } = measureJson(bytes);
  if (depth > LIMITS.jsonDepth + ENVELOPE_DEPTH) {
    throw new ContinuityError(
      "limit_exceeded",
      `The request's JSON nests deeper than the limit of ${LIMITS.jsonDepth}.`,
    );
  }
  if (values > LIMITS.requestValues) {
    const message = `The request is over the limit of ${LIMITS.requestValues} JSON values.`;
    throw new ContinuityError("limit_exceeded", message, {
      hint: `Send at most ${LIMITS.requestEvents} events at a time, and bulk data as a string.`,
    });
  }
}
