/** Where a secret lies in a text, and the kind that its marker will name. */
export interface SecretSpan {
  start: number;
  end: number;
  kind: string;
}

/** Adds the secrets that it finds in `text` to `spans`. Every rule takes time linear in the text. */
export type Rule = (text: string, spans: SecretSpan[]) => void;

/** The source of a pattern for a quotation mark, however often it was escaped as JSON. */
export const QUOTE: string = String.raw`(?:\\{0,7}["'\x60])`;

export const MARKER: RegExp = /\[REDACTED:[a-z-]{1,30}\]/g;

export function marker(kind: string): string {
  return `[REDACTED:${kind}]`;
}

export function matchesAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

/** Where a match of the sticky pattern at `from` ends, or `from` when there is none. */
export function endOfMatch(sticky: RegExp, text: string, from: number): number {
  return matchesAt(sticky, text, from) ? sticky.lastIndex : from;
}

/**
 * Calls `visit` on each match of a global pattern. It may return where to go on from, so that a long secret is read
 * once. Unlike `matchAll`, this does not copy the pattern, which would cost more than scanning a short message.
 */
export function scan(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => number | undefined): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const next = Math.max(pattern.lastIndex, match.index + 1);
    pattern.lastIndex = Math.max(next, visit(match) ?? 0);
  }
}

/** The spans as they lie in the part of their text that starts at `offset`. */
export function spansFrom(spans: SecretSpan[], offset: number): SecretSpan[] {
  if (offset === 0) return spans;
  return spans
    .filter(({ end }) => end > offset)
    .map(({ start, end, kind }) => ({ start: Math.max(0, start - offset), end: end - offset, kind }));
}

/** Puts a marker in place of each span. Spans that overlap become one, named after the first. */
export function replaceSpans(text: string, spans: SecretSpan[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, kind } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= copied) result += text.slice(copied, start) + marker(kind);
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
