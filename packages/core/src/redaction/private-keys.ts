import { endOfMatch, scan, type SecretSpan } from "./spans.ts";

const HEADER = /-----BEGIN (?:[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)-----/g;

/** Room for what lies between a key's lines: escapes, quotes, line numbers, a short last line, encryption headers. */
const GAP_CHARS = 160;
const NEXT_PART =
  /(-----END (?:[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)-----)|(-----BEGIN )|[A-Za-z\d+/]{32}/;
const LOOKAHEAD_CHARS = GAP_CHARS + 64;
const BASE64 = /[A-Za-z\d+/=]*/y;
const CUT_LINE = /(?:\r?\n|\\n)[A-Za-z\d+/=]+(?![^\r\n"\\])/y;
const BARE_BODY = /^(?:\s|\\+[nr])+[A-Za-z\d+/][A-Za-z\d+/=.\s\\]*$/;

interface Block {
  /** Null when the header stands alone, as it does in code that handles keys. */
  end: number | null;
  /** More text could still make the block longer. */
  open: boolean;
}

/** Follows the body line by line, so that a key whose footer was cut off is found too. */
function readBlock(text: string, bodyStart: number): Block {
  let at = bodyStart;
  for (;;) {
    const ahead = text.slice(at, at + LOOKAHEAD_CHARS);
    const part = NEXT_PART.exec(ahead);
    const hasBody = at > bodyStart;
    if (!part || part[2]) {
      const open = !part && ahead.length < LOOKAHEAD_CHARS;
      return { end: hasBody ? endOfMatch(CUT_LINE, text, at) : null, open };
    }
    const partEnd = at + part.index + part[0].length;
    if (part[1]) return { end: hasBody || BARE_BODY.test(ahead.slice(0, part.index)) ? partEnd : null, open: false };
    at = endOfMatch(BASE64, text, partEnd);
  }
}

export function findPrivateKeys(text: string, spans: SecretSpan[]): void {
  scan(HEADER, text, ({ 0: header, index: start }) => {
    const { end } = readBlock(text, start + header.length);
    if (end !== null) spans.push({ start, end, kind: "private-key" });
    return end ?? undefined;
  });
}

/** `-----BEGIN` in base64, as a kubeconfig or a variable holds a whole key. */
const ENCODED_HEADER = /LS0tLS1CRUdJTi[A-Za-z\d+/]{42}/g;

export function findEncodedKeys(text: string, spans: SecretSpan[]): void {
  scan(ENCODED_HEADER, text, ({ 0: header, index: start }) => {
    const end = endOfMatch(BASE64, text, start);
    if (atob(header).includes("PRIVATE KEY")) spans.push({ start, end, kind: "private-key" });
    return end;
  });
}

/** Moves `cut` back to the start of a line, as far as it takes to split no key, nor one that may yet go on. */
export function cutOutsidePrivateKeys(text: string, cut: number): number {
  const blocks: { start: number; end: number }[] = [];
  scan(HEADER, text, ({ 0: header, index: start }) => {
    const { end, open } = readBlock(text, start + header.length);
    blocks.push({ start, end: open ? Infinity : (end ?? start + header.length) });
    return end ?? undefined;
  });
  return blocks.reduceRight(
    (safe, { start, end }) => (start < safe && safe < end ? text.lastIndexOf("\n", start) + 1 : safe),
    cut,
  );
}
