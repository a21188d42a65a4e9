import { PROGRAM_WITH_PASSWORD } from "./command-lines.ts";
import { PHRASE_WORD } from "./phrases.ts";
import { cutOutsidePrivateKeys } from "./private-keys.ts";
import { RECORD_SIGN } from "./records.ts";
import { SECRET_WORD } from "./secret-names.ts";
import { TERMINAL_CODE } from "./terminal-codes.ts";

/** Redacts text that arrives in chunks. It finds a secret wherever the chunks happen to end. */
export interface RedactionStream {
  /** Takes a chunk, and returns what is now safe to keep. A tail that may be the start of a secret is held back. */
  write(chunk: string): string;
  /** Returns the tail. */
  end(): string;
}

/** What a stream has let go of its current paragraph. The rules read on from there. */
export interface Released {
  original: string;
  redacted: string;
}

export const NOTHING_RELEASED: Released = { original: "", redacted: "" };

type RedactAfter = (text: string, released: Released) => string;

const OTHER_LEAD = /bearer|cookie|login|insert|-----|:\/\/|data["\\]*:|http|xh|zip|rar|7z|sql|mongo|bcp|mc|_[ps]ub/;
/** After one of these, a secret may have spaces in it, or depend on the rest of its line. */
const INTRODUCER = new RegExp(
  [SECRET_WORD, PHRASE_WORD, PROGRAM_WITH_PASSWORD, RECORD_SIGN, TERMINAL_CODE, OTHER_LEAD]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
/** Scripts without spaces would otherwise be held a line at a time. Surrogates are left out, to keep pairs whole. */
const BREAK = /[ \t\n\u3000-\ud7ff\uff00-\uffef]/;
/** No rule looks back past a blank line, unless the line before that announces something. */
const PARAGRAPH = /^[^]*(?<![:=] ?\r?)\n\r?\n/;
/** Of a longer paragraph, the start is remembered, which may be a table's header, and the end. */
const REMEMBERED_CHARS = 2048;
/** A longer tail is looked at again only once it has grown by half, which keeps tiny chunks linear. */
const SHORT_TAIL_CHARS = 512;

export function createStream(redact: RedactAfter, { wholeLines }: { wholeLines: boolean }): RedactionStream {
  let released = NOTHING_RELEASED;
  let held = "";
  let nextLookAt = 0;
  const release = (length: number): string => {
    const ready = held.slice(0, length);
    const redacted = ready && redact(ready, released);
    if (ready)
      released = {
        original: remembered(released.original + ready),
        redacted: remembered(released.redacted + redacted),
      };
    held = held.slice(length);
    nextLookAt = held.length > SHORT_TAIL_CHARS ? held.length * 1.5 : 0;
    return redacted;
  };
  return {
    write(chunk) {
      held += chunk;
      const endsLine = chunk.includes("\n") && held.length < SHORT_TAIL_CHARS * 32;
      return held.length >= nextLookAt || endsLine ? release(safeLength(held, released.original, wholeLines)) : "";
    },
    end: () => release(held.length),
  };
}

/** A rule looks ahead only to the end of its line, but for a private key's. */
function safeLength(held: string, before: string, wholeLines: boolean): number {
  const lineStart = held.lastIndexOf("\n") + 1;
  const paragraph = (before + held.slice(0, lineStart)).replace(PARAGRAPH, "");
  if (wholeLines || INTRODUCER.test(paragraph)) return cutOutsidePrivateKeys(held, lineStart);
  const introducer = held.slice(lineStart).search(INTRODUCER);
  let cut = introducer < 0 ? held.length : lineStart + introducer;
  while (cut > 0 && !BREAK.test(held.charAt(cut - 1))) cut--;
  return cutOutsidePrivateKeys(held, cut);
}

function remembered(text: string): string {
  const paragraph = text.replace(PARAGRAPH, "");
  if (paragraph.length <= 2 * REMEMBERED_CHARS) return paragraph;
  const tail = paragraph.slice(-REMEMBERED_CHARS);
  return paragraph.slice(0, paragraph.lastIndexOf("\n", REMEMBERED_CHARS / 2) + 1) + tail.slice(tail.indexOf("\n") + 1);
}
