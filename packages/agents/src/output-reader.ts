import { LIMITS } from "@agent-continuity/core/limits";
import { delta, type StreamReader, type StreamStep } from "./stream.ts";
import { isRow, parseJson } from "./transcript/loose-json.ts";

/** A record longer than this is not held in memory to be parsed. */
const MAX_RECORD_CHARACTERS = 2 * LIMITS.requestBytes;

/**
 * Reads a command's output as it arrives, in pieces cut anywhere. Until a record of the agent's stream shows up, the
 * output is the reply. From then on, whatever is not such a record is the agent's own noise.
 */
export class OutputReader {
  readonly #readRecord: StreamReader;
  /** The start of a record whose end has not arrived. */
  #held = "";
  #place: "line_start" | "text" | "record" | "document" = "line_start";
  #documentLine = "";
  #isStream = false;

  constructor(readRecord: StreamReader) {
    this.#readRecord = readRecord;
  }

  write(text: string): StreamStep[] {
    return joinDeltas(text.split(/(?<=\n)/).flatMap((piece) => this.#readPiece(piece)));
  }

  end(): StreamStep[] {
    return this.#held === "" ? [] : this.#release();
  }

  /** A piece never goes past the end of its line. */
  #readPiece(piece: string): StreamStep[] {
    if (piece === "") return [];
    if (this.#place === "line_start") this.#place = /^[{\uFEFF]/.test(piece) ? "record" : "text";
    const endsLine = piece.endsWith("\n");
    if (this.#place === "text") {
      if (endsLine) this.#place = "line_start";
      return this.#plain(piece);
    }

    this.#held += piece;
    if (this.#held.length > MAX_RECORD_CHARACTERS) return this.#release(endsLine ? "line_start" : "text");
    if (this.#place === "document") return this.#readDocumentPiece(piece, endsLine);
    if (!endsLine) return [];
    if (this.#isStream || this.#held.trim() !== "{") return this.#release();
    this.#place = "document";
    return [];
  }

  /** An indented document ends at the first line that is not indented. */
  #readDocumentPiece(piece: string, endsLine: boolean): StreamStep[] {
    this.#documentLine ||= piece;
    if (!endsLine) return [];
    const isIndented = /^[ \t]/.test(this.#documentLine);
    this.#documentLine = "";
    return isIndented ? [] : this.#release();
  }

  #release(next: "line_start" | "text" = "line_start"): StreamStep[] {
    const text = this.#held;
    this.#held = "";
    this.#place = next;
    const record = parseJson(text.trim());
    const steps = isRow(record) ? this.#readRecord(record) : null;
    if (steps === null) return this.#plain(text);
    const endOfPlainText: StreamStep[] = this.#isStream ? [] : [{ type: "reply_ended" }];
    this.#isStream = true;
    return [...endOfPlainText, ...steps];
  }

  #plain(text: string): StreamStep[] {
    return this.#isStream ? [] : delta(text);
  }
}

/** Each delta costs a write to disk, and plain output would make one a line. */
function joinDeltas(steps: StreamStep[]): StreamStep[] {
  const joined: StreamStep[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (step.type === "delta" && last?.type === "delta") last.text += step.text;
    else joined.push(step);
  }
  return joined;
}
