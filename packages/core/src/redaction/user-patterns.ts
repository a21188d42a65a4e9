import { ContinuityError } from "../errors.ts";
import { endOfMatch, MARKER, type Rule, scan, type SecretSpan } from "./spans.ts";

// A pattern sees one window of one line at a time, so its cost stays in proportion to the text whatever it is.
export const WINDOW_CHARS = 2048;
const OVERLAP_CHARS = 512;
const LINE = /[^\r\n]+/g;
const REST_OF_WORD = /\S*/y;
const IGNORE_CASE = "(?i)";
const LEADING_REPEAT = /^(\[(?:\\.|[^\\\]])+\]|\\[dDsSwW]|\.)(?:[+*]|\{\d+,\})/;

/** A JavaScript regular expression, which may start with `(?i)` to ignore case. */
export function compilePattern(pattern: string): RegExp {
  const ignoresCase = pattern.startsWith(IGNORE_CASE);
  try {
    const { source, flags } = new RegExp(pattern.slice(ignoresCase ? IGNORE_CASE.length : 0), ignoresCase ? "gi" : "g");
    // `[A-Z]+-\d{6}` would be tried afresh from each letter of a run, though it can match there only if it does at the first.
    return new RegExp(source.replace(LEADING_REPEAT, "(?<!$1)$&"), flags);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ContinuityError("invalid_input", `A redaction pattern is not valid. ${reason}.`, {
      hint: "Write it as a JavaScript regular expression, without the slashes.",
      cause,
    });
  }
}

export function userPatternRule(patterns: readonly string[]): Rule {
  const compiled = patterns.map(compilePattern);
  return (text, spans) => {
    // Markers are hidden as line breaks, or a pattern such as `[A-Z]{8}` would redact them again.
    const visible = text.replace(MARKER, (found) => "\n".repeat(found.length));
    scan(LINE, visible, ({ 0: line, index }) => {
      for (const pattern of compiled) findInLine(pattern, line, index, spans);
      return undefined;
    });
  };
}

function findInLine(pattern: RegExp, line: string, offset: number, spans: SecretSpan[]): void {
  let from = 0;
  while (from < line.length) {
    const windowStart = from;
    const windowEnd = Math.min(line.length, from + WINDOW_CHARS);
    from = windowEnd === line.length ? windowEnd : windowEnd - OVERLAP_CHARS;
    scan(pattern, line.slice(windowStart, windowEnd), ({ 0: found, index }) => {
      if (found === "") return undefined;
      const start = windowStart + index;
      const matchEnd = start + found.length;
      // A match that the window may have cut short is tried again, at the start of the next.
      if (matchEnd === windowEnd && windowEnd < line.length && index >= OVERLAP_CHARS) {
        from = start;
        return undefined;
      }
      const end = matchEnd === windowEnd ? endOfMatch(REST_OF_WORD, line, matchEnd) : matchEnd;
      spans.push({ start: offset + start, end: offset + end, kind: "custom" });
      from = Math.max(from, end);
      return undefined;
    });
  }
}
