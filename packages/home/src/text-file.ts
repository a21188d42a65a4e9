import { TextDecoder } from "node:util";
import { ContinuityError } from "@agent-continuity/core/errors";

const BYTE_ORDER_MARKS = { "utf-8": "efbbbf", "utf-16le": "fffe", "utf-16be": "feff" };

/** A byte order mark decides how bytes are read, else the encoding that the user `named`. Nothing is guessed. */
export function encodingOf(bytes: Buffer, named = "utf-8"): { encoding: string; bomBytes: number } {
  const start = bytes.toString("hex", 0, 3);
  const [encoding = named, mark = ""] = Object.entries(BYTE_ORDER_MARKS).find(([, hex]) => start.startsWith(hex)) ?? [];
  return { encoding, bomBytes: mark.length / 2 };
}

export interface TextOrigin {
  /** The file, as an error names it. */
  name: string;
  /** Given where the command has `--encoding`. */
  encoding?: string | undefined;
}

/** Decodes one text, piece after piece. A piece may end inside a character, unless it `isLast`. */
export function textDecoder(head: Buffer, origin: TextOrigin): (piece: Buffer, isLast?: boolean) => string {
  const { encoding } = encodingOf(head, origin.encoding);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (piece, isLast) => {
    try {
      return decoder.decode(piece, { stream: true }) + (isLast ? decoder.decode() : "");
    } catch (cause) {
      const option = "encoding" in origin ? ", or name its encoding with --encoding, such as gbk or windows-1252" : "";
      const message = `${origin.name} is not valid ${encoding.toUpperCase()} text.`;
      throw new ContinuityError("invalid_input", message, { hint: `Save it as UTF-8${option}.`, cause });
    }
  };
}

export function decodeText(bytes: Buffer, origin: TextOrigin): string {
  return textDecoder(bytes, origin)(bytes, true);
}

/** For bytes that are only searched or compared, and need not be text. */
export function decodeLeniently(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes).encoding).decode(bytes);
}
