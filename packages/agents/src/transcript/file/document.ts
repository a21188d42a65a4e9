// Reads one JSON document of any size as rows: its own fields first, then each item of its list of messages.
import { LIMITS } from "@agent-continuity/core/limits";
import { asRow, isRow, parseJson, type Row } from "../loose-json.ts";
import { countDamage, type Flaws, noFlaws } from "../row-source.ts";
import { QUOTE, StringScanner } from "./json-string.ts";
import { RecordBuffer } from "./record-buffer.ts";

const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT, COMMA] = Buffer.from("[]{},");
const LIST_KEY = /^\s*"(?:messages|steps)"\s*:\s*$/i;
const MAX_KEY_BYTES = 256;
const MAX_FIELDS = 100;
const MAX_FIELD_LENGTH = 1024 * 1024;
/** A tool may print a status line before the document. */
const START = /^(?:[^{[\n][^\n]{0,200}\n)?\s*(?=\{|\[\s*[{\]])/;

type Piece = { kind: "field" | "item"; text: string | undefined } | { kind: "list" } | { kind: "end"; alone: boolean };

/** The fields around a document's list; undefined when the bytes are no such document. */
export function documentHeader(chunks: Iterable<Buffer>): Row | undefined {
  const fields: [string, unknown][] = [];
  let hasList = false;
  for (const piece of split(chunks, noFlaws())) {
    hasList ||= piece.kind === "list";
    if (piece.kind !== "field" || piece.text === undefined) continue;
    if (fields.length >= MAX_FIELDS || piece.text.length > MAX_FIELD_LENGTH) continue;
    fields.push(...Object.entries(asRow(parseJson(`{${piece.text}}`))));
  }
  return hasList ? Object.fromEntries(fields) : undefined;
}

export function* documentItems(chunks: Iterable<Buffer>, flaws: Flaws): Generator<Row> {
  let whole = false;
  for (const piece of split(chunks, flaws)) {
    if (piece.kind === "end") whole = piece.alone;
    if (piece.kind !== "item" || piece.text?.trim() === "") continue;
    const item = parseJson(piece.text ?? "");
    if (isRow(item)) yield item;
    else countDamage(flaws);
  }
  if (!whole) countDamage(flaws);
}

function* split(chunks: Iterable<Buffer>, flaws: Flaws): Generator<Piece> {
  const splitter = new Splitter(flaws);
  let bytes = 0;
  let alone = true;
  for (const chunk of chunks) {
    const start = bytes === 0 ? START.exec(chunk.toString("latin1", 0, 4096))?.[0].length : 0;
    if (start === undefined) return;
    bytes += chunk.length;
    const rest = splitter.ended ? chunk : yield* splitter.read(chunk.subarray(start));
    // JSON Lines start like a document, so one with no list near its top is given up early.
    if (!splitter.hasList && (splitter.ended || bytes > LIMITS.messageBytes)) return;
    alone = !/[^\s\0\x1a]/.test(rest.toString("latin1"));
    if (!alone) break;
  }
  if (splitter.ended) yield { kind: "end", alone };
}

/** Cuts at the commas of the outermost object and of its list, knowing no more of JSON than strings and brackets. */
class Splitter {
  ended = false;
  hasList = false;
  readonly #flaws: Flaws;
  readonly #record = new RecordBuffer();
  readonly #strings = new StringScanner();
  #inString = false;
  #depth = 0;
  /** The depth of the list's items, while inside the list. */
  #listDepth: number | undefined;

  constructor(flaws: Flaws) {
    this.#flaws = flaws;
  }

  /** Returns what follows the document's end. */
  *read(chunk: Buffer): Generator<Piece, Buffer> {
    let from = 0;
    for (let index = this.#nextCut(chunk, 0); index >= 0; index = this.#nextCut(chunk, index + 1)) {
      this.#record.push(chunk.subarray(from, index));
      const byte = chunk[index];
      const opens = byte === OPEN_LIST || byte === OPEN_OBJECT;
      const consumed = opens ? yield* this.#open(byte) : yield* this.#cut(byte);
      from = consumed ? index + 1 : index;
      if (this.ended) return chunk.subarray(from);
    }
    this.#record.push(chunk.subarray(from));
    return Buffer.alloc(0);
  }

  /** The next bracket or comma that is not inside a piece. */
  #nextCut(chunk: Buffer, from: number): number {
    const pieceDepth = this.#listDepth ?? 1;
    for (let index = from; index < chunk.length; index += 1) {
      if (this.#inString) {
        index = this.#strings.end(chunk, index);
        if (index < 0) break;
        this.#inString = false;
        continue;
      }
      const byte = chunk[index];
      const opens = byte === OPEN_LIST || byte === OPEN_OBJECT;
      const closes = byte === CLOSE_LIST || byte === CLOSE_OBJECT;
      if (byte === QUOTE) this.#inString = true;
      else if (this.#depth <= pieceDepth && (opens || closes || byte === COMMA)) return index;
      else if (opens) this.#depth += 1;
      else if (closes) this.#depth -= 1;
    }
    return -1;
  }

  *#open(bracket: number | undefined): Generator<Piece, boolean> {
    this.#depth += 1;
    const outermost = this.#depth === 1;
    if (bracket !== OPEN_LIST || this.hasList) return outermost;
    if (!outermost && (this.#record.bytes > MAX_KEY_BYTES || !LIST_KEY.test(this.#record.peek()))) return false;
    this.#record.take(this.#flaws);
    this.#listDepth = this.#depth;
    this.hasList = true;
    yield { kind: "list" };
    return true;
  }

  *#cut(byte: number | undefined): Generator<Piece, boolean> {
    yield { kind: this.#listDepth === undefined ? "field" : "item", text: this.#record.take(this.#flaws) };
    if (byte === COMMA) return true;
    this.#depth -= 1;
    this.#listDepth = undefined;
    this.ended = this.#depth <= 0;
    return true;
  }
}
