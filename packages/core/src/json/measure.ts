const QUOTE = 0x22;
const [BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode("\\,[]{}");

export interface JsonMeasure {
  depth: number;
  /** The items and members of all its arrays and objects. An empty one counts as holding one. */
  values: number;
}

/**
 * Measures JSON without building it. `JSON.parse` has no limits of its own, and for megabytes of `[` or of `{},` it
 * would use up the heap before anything could be refused.
 */
export function measureJson(json: Uint8Array): JsonMeasure {
  let [level, depth, values] = [0, 0, 0];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = endOfString(json, at);
    else if (byte === COMMA) values++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) level--;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      values++;
      depth = Math.max(depth, ++level);
    }
  }
  return { depth, values };
}

function endOfString(json: Uint8Array, start: number): number {
  let at = json.indexOf(QUOTE, start + 1);
  while (at !== -1 && isEscaped(json, at)) at = json.indexOf(QUOTE, at + 1);
  return at === -1 ? json.length : at;
}

function isEscaped(json: Uint8Array, at: number): boolean {
  let backslashes = 0;
  while (json[at - backslashes - 1] === BACKSLASH) backslashes++;
  return backslashes % 2 === 1;
}
