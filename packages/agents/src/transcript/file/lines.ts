import { isRow, parseJson, type Row } from "../loose-json.ts";
import { countDamage, type Flaws } from "../row-source.ts";
import { RecordBuffer } from "./record-buffer.ts";

const LINE_FEED = 0x0a;

/** The bytes and the lines that have been read whole. */
export interface LinePlace {
  offset: number;
  line: number;
  /** Where the latest row's line starts, and which of that line's rows it is. */
  latest?: { offset: number; index: number };
}

/** The rows of JSON Lines. A line ends at a line feed and nowhere else; an unfinished last one is left for later. */
export function* lineRows(chunks: Iterable<Buffer>, place: LinePlace, flaws: Flaws): Generator<Row> {
  const record = new RecordBuffer();
  for (const chunk of chunks) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      if (end > from) record.push(chunk.subarray(from, end));
      from = end + 1;
      const start = place.offset;
      place.offset += record.bytes + 1;
      place.line += 1;
      if (record.bytes === 0) continue;
      const rows = parseLine(record.take(flaws));
      if (rows) yield* rowsAt(start, rows, place);
      else countDamage(flaws, place.line);
    }
    record.push(chunk.subarray(from));
  }

  const lastBytes = record.bytes;
  const rows = parseLine(record.take(flaws));
  flaws.unfinished = rows === undefined;
  if (!rows?.length) return;
  place.offset += lastBytes;
  yield* rowsAt(place.offset - lastBytes, rows, place);
}

function* rowsAt(offset: number, rows: Row[], place: LinePlace): Generator<Row> {
  for (const [index, row] of rows.entries()) {
    place.latest = { offset, index };
    yield row;
  }
}

/** A blank line has no rows; a damaged one gives undefined. */
function parseLine(text: string | undefined): Row[] | undefined {
  if (text === undefined) return undefined;
  // A crash leaves NULs, joining files leaves byte order marks, and some editors end lines with a carriage return.
  const parts = text.replace(/^[\0\s]+/, "").split("\r");
  const rows = parts.map((part) => part.trim()).filter((part) => part !== "" && part !== "\x1a");
  const values = rows.map((part) => (part.startsWith("{") ? parseJson(part.replace(/,$/, "")) : undefined));
  return values.every(isRow) ? values : undefined;
}
