import { createHash } from "node:crypto";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Row } from "../loose-json.ts";
import { type Flaws, type Mark, noFlaws, type RowSource } from "../row-source.ts";
import { documentHeader, documentItems } from "./document.ts";
import { type LinePlace, lineRows } from "./lines.ts";
import type { TextBytes } from "./text-bytes.ts";

const PROOF_BYTES = 16 * 1024;

/** The rows of a file, which holds either JSON Lines or one JSON document, whatever its name says. */
export function fileSource(bytes: TextBytes): RowSource {
  const header = headerOf(bytes);
  const resumable = bytes.seekable && header === undefined;
  let place: LinePlace = { offset: 0, line: 0 };

  function* rows(flaws: Flaws, from?: Mark): Generator<Row> {
    if (header === undefined) {
      place = { offset: from?.offset ?? 0, line: from?.line ?? 0 };
      yield* lineRows(bytes.chunks(place.offset), place, flaws);
      return;
    }
    if (Object.keys(header).length > 0) yield header;
    yield* documentItems(bytes.chunks(), flaws);
  }

  return {
    rows,
    mark(thorough) {
      const { offset, line } = place;
      return resumable ? { offset, line, proof: proof(bytes, offset, thorough) } : undefined;
    },
    pointer: () => (resumable ? place.latest : undefined),
    rowAt({ offset, index }) {
      const at: LinePlace = { offset, line: 0 };
      for (const row of lineRows(bytes.chunks(offset), at, noFlaws())) if (at.latest?.index === index) return row;
      return undefined;
    },
    holds: (mark, thorough) => resumable && mark.proof === proof(bytes, mark.offset, thorough),
    progress: () => bytes.position / Math.max(bytes.size, 1),
    close: () => bytes.close(),
  };
}

function headerOf(bytes: TextBytes): Row | undefined {
  try {
    const header = documentHeader(bytes.chunks());
    if (header) bytes.assertText();
    return header;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    bytes.assertText();
    throw new ContinuityError("invalid_input", `${bytes.file} cannot be read: ${error.message}.`, {
      hint: "Correct the file. Nothing of it was recorded.",
    });
  }
}

function proof(bytes: TextBytes, offset: number, thorough: boolean): string {
  const hash = createHash("sha256");
  const headEnd = thorough ? offset : Math.min(offset, PROOF_BYTES);
  for (const chunk of bytes.stored(0, headEnd)) hash.update(chunk);
  for (const chunk of bytes.stored(Math.max(headEnd, offset - PROOF_BYTES), offset)) hash.update(chunk);
  return hash.digest("hex");
}
