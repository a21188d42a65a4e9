import { isUtf8 } from "node:buffer";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";

/** The levels that a request wraps around an event's own values. The store holds those to the exact limit. */
const ENVELOPE_DEPTH = 4;
const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Reads a request's body. A key named `__proto__` stays plain data, since transcripts may well hold one. */
export function parseJsonBody(bytes: Buffer): unknown {
  if (bytes.length === 0) return {};
  if (!isUtf8(bytes)) throw new ContinuityError("invalid_input", "The request's body is not valid UTF-8.");
  if (nestsDeeperThan(LIMITS.jsonDepth + ENVELOPE_DEPTH, bytes)) {
    throw new ContinuityError(
      "limit_exceeded",
      `The request's JSON nests deeper than the limit of ${LIMITS.jsonDepth}.`,
    );
  }
  const text = bytes.toString();
  try {
    return JSON.parse(text.startsWith("\uFEFF") ? text.slice(1) : text);
  } catch (error) {
    // The parser's own message may quote the body.
    const place = / at position \d+/.exec(String(error))?.[0] ?? "";
    throw new ContinuityError("invalid_input", `The request's body is not valid JSON${place}.`);
  }
}

/** Checked before parsing, which would take gigabytes for a body of nothing but brackets. */
function nestsDeeperThan(limit: number, bytes: Buffer): boolean {
  let depth = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    if (depth > limit) return true;
  }
  return false;
}

function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}
