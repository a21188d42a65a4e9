// Reads one JSON document of any size as rows: its own fields first, then each item of its list of messages.
import { StringDecoder } from "node:string_decoder";
import { LIMITS } from "@agent-continuity/core/limits";
import type { Token } from "stream-json/core/parser.js";
import { isRow, type Row } from "../loose-json.ts";
import { countDamage, type Flaws } from "../row-source.ts";
import { jsonTokenizer, ValueBuilder } from "./json-stream.ts";

const LIST_KEY = /^(?:messages|steps)$/i;
const MAX_FIELDS = 100;
/** A tool may print a status line before the document. */
const START = /^(?:[^{[\n][^\n]{0,200}\n)?\s*(?=\{|\[\s*[{\]])/;

type Piece =
  | { kind: "field" | "item"; key: string; built: ValueBuilder }
  | { kind: "list" }
  | { kind: "end"; alone: boolean };

/** The fields around a document's list; undefined when the bytes are no such document. Bad syntax is a `SyntaxError`. */
export function documentHeader(chunks: Iterable<Buffer>): Row | undefined {
  const fields: [string, unknown][] = [];
  let hasList = false;
  for (const piece of split(chunks)) {
    hasList ||= piece.kind === "list";
    if (piece.kind === "field" && fields.length < MAX_FIELDS && piece.built.isSmall) {
      fields.push([piece.key, piece.built.value]);
    }
  }
  return hasList ? Object.fromEntries(fields) : undefined;
}

export function* documentItems(chunks: Iterable<Buffer>, flaws: Flaws): Generator<Row> {
  let whole = false;
  for (const piece of split(chunks)) {
    if (piece.kind === "end") whole = piece.alone;
    if (piece.kind !== "item") continue;
    const { value, clipped } = piece.built;
    flaws.clipped += clipped;
    if (isRow(value)) yield value;
    else countDamage(flaws);
  }
  if (!whole) countDamage(flaws);
}

function* split(chunks: Iterable<Buffer>): Generator<Piece> {
  const [splitter, tokenize] = [new Splitter(), jsonTokenizer()];
  let chars = 0;
  for (const { text, line } of linesOf(chunks)) {
    if (splitter.ended) {
      if (/[^\s\0\x1a]/.test(text)) return yield { kind: "end", alone: false };
      continue;
    }
    let tokens: Token[];
    try {
      tokens = tokenize(text);
    } catch {
      if (splitter.hasList) throw new SyntaxError(`line ${line} is not valid JSON`);
      return;
    }
    for (const token of tokens) {
      const piece = splitter.read(token);
      if (piece) yield piece;
    }
    // JSON Lines start like a document, so one with no list near its top is given up early.
    if (!splitter.hasList && (splitter.ended || (chars += text.length) > LIMITS.messageBytes)) return;
  }
  if (splitter.ended) yield { kind: "end", alone: true };
}

/** From the document's start, in pieces that end with a line, or before what editors and crashes leave at the end. */
function* linesOf(chunks: Iterable<Buffer>): Generator<{ text: string; line: number }> {
  const decoder = new StringDecoder();
  let line = 0;
  for (const chunk of chunks) {
    let text = decoder.write(chunk);
    if (line === 0) {
      const [before] = START.exec(text.slice(0, 4096)) ?? [];
      if (before === undefined) return;
      line = before.split("\n").length;
      text = text.slice(before.length);
    }
    for (const [piece] of text.matchAll(/[^\n\0\x1a]*\n|[^\n\0\x1a]+|./gs)) {
      yield { text: piece, line };
      if (piece.endsWith("\n")) line += 1;
    }
  }
}

/** Tells the outermost object's fields from the items of its list. */
class Splitter {
  ended = false;
  hasList = false;
  #inList = false;
  #inObject = false;
  #key = "";
  #built: ValueBuilder | undefined;

  read(token: Token): Piece | undefined {
    if (this.#built) return this.#build(this.#built, token);
    if (token.name === "keyValue") {
      this.#key = token.value;
    } else if (token.name === "endArray" || token.name === "endObject") {
      this.ended = !(this.#inList && this.#inObject);
      this.#inList = false;
    } else if (token.name === "startArray" && !this.hasList && (!this.#inObject || LIST_KEY.test(this.#key))) {
      this.hasList = this.#inList = true;
      return { kind: "list" };
    } else if (this.#inList || this.#inObject) {
      return this.#build(new ValueBuilder(), token);
    } else {
      this.#inObject = true;
    }
    return undefined;
  }

  #build(built: ValueBuilder, token: Token): Piece | undefined {
    built.add(token);
    this.#built = built.isWhole ? undefined : built;
    return built.isWhole ? { kind: this.#inList ? "item" : "field", key: this.#key, built } : undefined;
  }
}
