import { readFileSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { decodeLeniently, encodingOf } from "@agent-continuity/home/text-file";

export interface SavedText {
  exists: boolean;
  text: string;
  /** Another text's bytes, in this file's encoding and with its byte order mark. */
  encode(text: string): Buffer;
}

export function readSavedText(file: string): SavedText {
  const bytes = readIfPresent(file);
  if (bytes === null) return { exists: false, text: "", encode: (text) => Buffer.from(text) };

  const { encoding, bomBytes } = encodingOf(bytes);
  const encode = (text: string): Buffer => {
    const body = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
    return Buffer.concat([bytes.subarray(0, bomBytes), encoding === "utf-16be" ? body.swap16() : body]);
  };
  const text = decodeLeniently(bytes);
  if (encode(text).equals(bytes)) return { exists: true, text, encode };
  // Some older encoding. Latin-1 keeps every byte, and all that we add is ASCII.
  return { exists: true, text: bytes.toString("latin1"), encode: (edited) => Buffer.from(edited, "latin1") };
}

function readIfPresent(file: string): Buffer | null {
  try {
    return readFileSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw Object.assign(error as Error, { path: file });
  }
}

/** Runs `use` on a file's text, and names the file if that finds the text malformed. */
export function withSettings<T>(file: string, use: (text: string, saved: SavedText) => T): T {
  const saved = readSavedText(file);
  try {
    return use(saved.text, saved);
  } catch (error) {
    // A RangeError is the parser's stack overflowing on endless nesting.
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    throw new ContinuityError("invalid_input", `Cannot parse ${file}: ${error.message}.`, {
      hint: "Correct the file or move it away, then run the command again. Nothing was changed.",
    });
  }
}
