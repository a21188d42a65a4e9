import { StringDecoder } from "node:string_decoder";
import { LIMITS } from "@agent-continuity/core/limits";
import { Excerpt } from "../excerpt.ts";
import { parseJson } from "../loose-json.ts";
import { QUOTE, StringScanner } from "./json-string.ts";

const MAX_KEPT_BYTES = 2 * LIMITS.messageBytes;
const MAX_KEPT_PIECES = 200_000;

/** Copies a JSON text of any size in bounded memory, putting an excerpt in place of each oversized string. */
export class Clipper {
  clipped = 0;
  readonly #scanner = new StringScanner();
  #kept: Buffer[] | undefined = [];
  #keptBytes = 0;
  #string: LongString | undefined;

  push(chunk: Buffer): void {
    for (let from = 0; from < chunk.length && this.#kept;) {
      const quote = this.#string ? this.#scanner.end(chunk, from) : chunk.indexOf(QUOTE, from);
      const end = quote < 0 ? chunk.length : quote + 1;
      if (this.#string) this.#string.push(chunk.subarray(from, quote < 0 ? end : quote));
      else this.#keep(chunk.subarray(from, end));
      if (quote >= 0) this.#crossQuote();
      from = end;
    }
  }

  /** Undefined when the text is still too large, or ends inside a string. */
  finish(): Buffer | undefined {
    return this.#kept && !this.#string ? Buffer.concat(this.#kept) : undefined;
  }

  #crossQuote(): void {
    if (!this.#string) {
      this.#string = new LongString(Math.min(LIMITS.messageBytes, (MAX_KEPT_BYTES - this.#keptBytes) / 2));
      return;
    }
    if (this.#string.isClipped) this.clipped += 1;
    this.#keep(this.#string.finish());
    this.#string = undefined;
  }

  #keep(bytes: Buffer): void {
    this.#keptBytes += bytes.length;
    // A copy, since a view would keep its whole chunk alive.
    this.#kept?.push(Buffer.from(bytes));
    if (this.#keptBytes > MAX_KEPT_BYTES || (this.#kept?.length ?? 0) > MAX_KEPT_PIECES) this.#kept = undefined;
  }
}

/** The inside of a JSON string: whole up to `room` bytes, and an excerpt beyond that. */
class LongString {
  readonly #decoder = new StringDecoder();
  #room: number;
  #pieces: Buffer[] = [];
  #excerpt: Excerpt | undefined;
  #unread = "";

  constructor(room: number) {
    this.#room = room;
  }

  get isClipped(): boolean {
    return this.#excerpt !== undefined;
  }

  push(bytes: Buffer): void {
    this.#pieces.push(bytes);
    this.#room -= bytes.length;
    if (this.#room >= 0) return;
    this.#excerpt ??= new Excerpt();
    for (const piece of this.#pieces.splice(0)) {
      const text = this.#unread + this.#decoder.write(piece);
      const whole = lengthOfWholeEscapes(text);
      this.#excerpt.push(unescape(text.slice(0, whole)));
      this.#unread = text.slice(whole);
    }
  }

  /** The string with its closing quote. */
  finish(): Buffer {
    if (!this.#excerpt) return Buffer.concat([...this.#pieces, Buffer.of(QUOTE)]);
    return Buffer.from(JSON.stringify(this.#excerpt.push(unescape(this.#unread)).finish()).slice(1));
  }
}

const LONGEST_ESCAPE = String.raw`\u0000`.length;

function lengthOfWholeEscapes(text: string): number {
  const last = text.lastIndexOf("\\");
  if (last < 0 || last <= text.length - LONGEST_ESCAPE) return text.length;
  let first = last;
  while (text[first - 1] === "\\") first -= 1;
  return (last - first) % 2 === 0 ? last : text.length;
}

function unescape(text: string): string {
  const value = parseJson(`"${text}"`);
  return typeof value === "string" ? value : text;
}
