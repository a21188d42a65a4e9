import { PROGRAM_WITH_PASSWORD } from "./command-lines.ts";
import { NAMING_LINE, NAMING_WORD } from "./named-values.ts";
import { cutOutsidePrivateKeys } from "./private-keys.ts";
import { classifyName, SECRET_WORD } from "./secret-names.ts";
import { matchesAt } from "./spans.ts";

/** Redacts text that arrives in chunks. It finds a secret wherever the chunks happen to end. */
export interface RedactionStream {
  /** Takes a chunk, and returns what is now safe to keep. A tail that may be the start of a secret is held back. */
  write(chunk: string): string;
  /** Returns the tail. */
  end(): string;
}

const OTHER_LEAD = /bearer|cookie|login |-----|:\/\/|name["'\\]*[:=]/;
/** After one of these, a secret may follow later in the line, beyond a space. */
const INTRODUCER = new RegExp(
  [SECRET_WORD, NAMING_WORD, PROGRAM_WITH_PASSWORD, OTHER_LEAD].map(({ source }) => source).join("|"),
  "i",
);
/** These introduce a secret only together with the next word, as in `WITH PASSWORD`. */
const HALF_INTRODUCER =
  /(?<=(?:env|configure|configure set|with|encrypted|api|access|docker|podman|az|oc|registry) )/iy;
/**
 * Scripts without spaces would otherwise be held a line at a time. Surrogates are left out, to keep pairs whole, and
 * so are the characters that begin a Chinese word for a secret.
 */
const BREAK = /(?![密令])[ \t\n\u3000-\ud7ff\uff00-\uffef]/;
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

/** Only a private key and a value below its name span lines, so all else is settled when its line ends. */
function safeLength(text: string, wholeLines: boolean): number {
  const lineStart = text.lastIndexOf("\n") + 1;
  let cut = wholeLines ? lineStart : safeCutInLine(text, lineStart);
  cut = cutOutsidePrivateKeys(text, cut);
  const namingLine = namingLineStart(text, text.slice(0, cut).lastIndexOf("\n") + 1);
  return namingLine === undefined ? cut : cutOutsidePrivateKeys(text, namingLine);
}

/** Where the line that ends at `end` starts, if it names a secret whose value may follow. */
function namingLineStart(text: string, end: number): number | undefined {
  const start = text.lastIndexOf("\n", end - 2) + 1;
  const name = NAMING_LINE.exec(text.slice(start, end))?.[1];
  return name !== undefined && classifyName(name) ? start : undefined;
}

function safeCutInLine(text: string, lineStart: number): number {
  const introducer = text.slice(lineStart).search(INTRODUCER);
  let cut = wordStart(text, introducer < 0 ? text.length : lineStart + introducer);
  while (matchesAt(HALF_INTRODUCER, text, cut)) cut = wordStart(text, cut - 1);
  return cut;
}

function wordStart(text: string, from: number): number {
  let start = from;
  while (start > 0 && !BREAK.test(text.charAt(start - 1))) start--;
  return start;
}
