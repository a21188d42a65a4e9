// JSON of any size, read in bounded memory.
import { LIMITS } from "@agent-continuity/core/limits";
import { Assembler } from "stream-json/core/assembler.js";
import { jsoncParser } from "stream-json/core/jsonc/parser.js";
import type { Token } from "stream-json/core/parser.js";
import { Excerpt } from "../excerpt.ts";

const MAX_KEPT_BYTES = 2 * LIMITS.messageBytes;
const PIECES_PER_BATCH = 1000;
const SMALL_BYTES = 1024 * 1024;
/** About what a bracket or a number takes in memory. */
const TOKEN_BYTES = 16;

/** Gives the tokens that each further piece of text completes, and throws on bad syntax. Trailing commas pass. */
export function jsonTokenizer(): (text: string) => Token[] {
  const parse = jsoncParser({
    packStrings: false,
    streamKeys: false,
    streamNumbers: false,
    streamWhitespace: false,
    streamComments: false,
    packComments: false,
    maxDepth: 100_000,
    maxPackedLength: LIMITS.messageBytes,
  });
  return (text) => {
    const tokens = parse(text);
    return typeof tokens === "symbol" ? [] : (tokens as { values: Token[] }).values;
  };
}

/** Builds one value from its tokens, with an excerpt in place of each oversized string. */
export class ValueBuilder {
  clipped = 0;
  isWhole = false;
  #assembler: Assembler | undefined = new Assembler();
  #depth = 0;
  #keptBytes = 0;
  #string = new LongString(0);

  /** Undefined when it is too large even with its strings clipped. */
  get value(): unknown {
    return this.isWhole ? this.#assembler?.current : undefined;
  }

  get isSmall(): boolean {
    return this.#keptBytes <= SMALL_BYTES;
  }

  add(token: Token): void {
    if (token.name === "stringChunk") {
      this.#string.push(token.value);
    } else if (token.name === "startString") {
      this.#string = new LongString(Math.min(LIMITS.messageBytes, (MAX_KEPT_BYTES - this.#keptBytes) / 2));
    } else if (token.name === "endString") {
      const { text, isClipped } = this.#string.finish();
      if (isClipped) this.clipped += 1;
      this.#keep({ name: "stringValue", value: text });
    } else {
      this.#keep(token);
    }
  }

  #keep(token: Token): void {
    if (token.name.startsWith("start")) this.#depth += 1;
    if (token.name.startsWith("end")) this.#depth -= 1;
    this.isWhole = this.#depth === 0;
    this.#keptBytes += TOKEN_BYTES + ("value" in token ? Buffer.byteLength(String(token.value)) : 0);
    if (this.#keptBytes > MAX_KEPT_BYTES) this.#assembler = undefined;
    this.#assembler?.consume(token);
  }
}

/** A string that comes in pieces: whole up to `room` bytes as JSON, and an excerpt beyond that. */
class LongString {
  #pieces: string[] = [];
  #batches: string[] = [];
  #room: number;
  #excerpt: Excerpt | undefined;

  constructor(room: number) {
    this.#room = room;
  }

  push(piece: string): void {
    // Each escape is a piece of its own, too small to be worth measuring.
    if (this.#pieces.push(piece) === PIECES_PER_BATCH) this.#endBatch();
  }

  finish(): { text: string; isClipped: boolean } {
    this.#endBatch();
    return { text: this.#excerpt?.finish() ?? this.#batches.join(""), isClipped: this.#excerpt !== undefined };
  }

  #endBatch(): void {
    const batch = this.#pieces.splice(0).join("");
    this.#batches.push(batch);
    this.#room -= Buffer.byteLength(JSON.stringify(batch));
    if (this.#room >= 0) return;
    this.#excerpt ??= new Excerpt();
    for (const held of this.#batches.splice(0)) this.#excerpt.push(held);
  }
}
