import { ContinuityError } from "@agent-continuity/core/errors";
import { fromBase64, notBase64 } from "@agent-continuity/store/attachments/blobs";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const COMMA = 0x2c;
const OPENERS = [0x5b, 0x7b];
const CLOSERS = [0x5d, 0x7d];
const FIELD = "content_base64";
/** An escape that the end of a chunk has cut short. */
const OPEN_ESCAPE = /\\(?:u[0-9a-f]{0,3})?$/i;

/**
 * Takes the value of `content_base64` out of a JSON object as its bytes pass, and decodes it. The rest is the same
 * object with an empty string in that place, and is not checked here.
 */
export class ContentSplitter {
  found = false;
  #place: "between" | "string" | "escape" | "content" = "between";
  #depth = 0;
  /** The start of the object's latest key, and whether its value has begun. */
  #key = "";
  #inValue = false;
  #undecoded = "";
  #isPadded = false;

  split(chunk: Buffer): { rest: Buffer; content: Buffer } {
    const rest: Buffer[] = [];
    const content: Buffer[] = [];
    for (let start = 0; start < chunk.length;) {
      if (this.#place === "content") {
        const quote = chunk.indexOf(QUOTE, start);
        const end = quote < 0 ? chunk.length : quote;
        content.push(this.#decode(chunk.toString("latin1", start, end), quote >= 0));
        if (quote >= 0) this.#place = "string";
        start = end;
      } else {
        const end = this.#scan(chunk, start);
        rest.push(chunk.subarray(start, end));
        start = end;
      }
    }
    return { rest: Buffer.concat(rest), content: Buffer.concat(content) };
  }

  /** Gives the index at which the content starts, or else the chunk's length. */
  #scan(chunk: Buffer, start: number): number {
    for (let index = start; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0;
      if (this.#place === "between") {
        if (this.#passBetween(byte)) return index + 1;
      } else if (this.#place === "string" && byte === QUOTE) {
        this.#place = "between";
      } else {
        this.#place = this.#place === "string" && byte === BACKSLASH ? "escape" : "string";
        if (!this.#inValue && this.#key.length <= FIELD.length) this.#key += String.fromCharCode(byte);
      }
    }
    return chunk.length;
  }

  /** Whether this byte opens the content. */
  #passBetween(byte: number): boolean {
    if (OPENERS.includes(byte)) this.#depth++;
    if (CLOSERS.includes(byte)) this.#depth--;
    if (this.#depth === 1 && byte === COLON) this.#inValue = true;
    if (this.#depth === 1 && byte === COMMA) [this.#inValue, this.#key] = [false, ""];
    if (byte !== QUOTE) return false;

    const isContent = this.#depth === 1 && this.#inValue && this.#key === FIELD;
    if (isContent && this.found) throw new ContinuityError("invalid_input", `The request has ${FIELD} twice.`);
    this.found ||= isContent;
    this.#place = isContent ? "content" : "string";
    return isContent;
  }

  #decode(text: string, isLast: boolean): Buffer {
    const given = this.#undecoded + text;
    const openEscape = isLast ? "" : (OPEN_ESCAPE.exec(given.slice(-5))?.[0] ?? "");
    const digits = unescaped(given.slice(0, given.length - openEscape.length));
    const whole = isLast ? digits : digits.slice(0, digits.length - (digits.length % 4));
    if (this.#isPadded && digits !== "") throw notBase64();
    this.#isPadded ||= whole.endsWith("=");
    this.#undecoded = digits.slice(whole.length) + openEscape;
    return fromBase64(whole);
  }
}

/** Some encoders escape the slash or the plus sign. */
function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    throw notBase64();
  }
}
