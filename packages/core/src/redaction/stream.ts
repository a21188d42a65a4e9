import { cutOutsidePrivateKeys } from "./private-keys.ts";
import { SECRET_WORD } from "./secret-names.ts";

/** Redacts text that arrives in chunks. It finds a secret wherever the chunks happen to end. */
export interface RedactionStream {
  /** Takes a chunk, and returns what is now safe to keep. A tail that may be the start of a secret is held back. */
  write(chunk: string): string;
  /** Returns the tail. */
  end(): string;
}

/** After one of these, a secret may follow later in the line, beyond a space. */
const INTRODUCER = new RegExp(`${SECRET_WORD.source}|bearer|cookie|curl|-----|://`, "i");
/** Scripts without spaces would otherwise be held a line at a time. Surrogates are left out, to keep pairs whole. */
const BREAK = /[ \t\n\u3000-\ud7ff\uff00-\uffef]/;
/** A longer tail is looked at again only once it has grown by half, which keeps tiny chunks linear. */
const SHORT_TAIL_CHARS = 512;

export function createStream(
  redact: (text: string) => string,
  { wholeLines }: { wholeLines: boolean },
): RedactionStream {
  let held = "";
  let nextLookAt = 0;
  const release = (length: number): string => {
    const ready = held.slice(0, length);
    held = held.slice(length);
    nextLookAt = held.length > SHORT_TAIL_CHARS ? held.length * 1.5 : 0;
    return redact(ready);
  };
  return {
    write(chunk) {
      held += chunk;
      const endsLine = chunk.includes("\n") && held.length < SHORT_TAIL_CHARS * 32;
      return held.length >= nextLookAt || endsLine ? release(safeLength(held, wholeLines)) : "";
    },
    end: () => release(held.length),
  };
}

/** Only a private key spans lines, so all else is settled when its line ends. */
function safeLength(text: string, wholeLines: boolean): number {
  const lineStart = text.lastIndexOf("\n") + 1;
  return cutOutsidePrivateKeys(text, wholeLines ? lineStart : safeCutInLine(text, lineStart));
}

function safeCutInLine(text: string, lineStart: number): number {
  const introducer = text.slice(lineStart).search(INTRODUCER);
  let cut = introducer < 0 ? text.length : lineStart + introducer;
  while (cut > lineStart && !BREAK.test(text.charAt(cut - 1))) cut--;
  return cut;
}
