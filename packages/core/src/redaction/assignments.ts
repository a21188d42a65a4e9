// `DB_PASSWORD=…`, `"api_key": "…"`, `?token=…`, `--password …` and their like, also inside JSON-escaped text.
import { classifyName, isSecretValue, type Notation, SAMPLE_CHARS } from "./secret-names.ts";
import { endOfMatch, scan, type Span } from "./spans.ts";

const KEYWORD = "(?:pass|pwd|secret|token|key|auth|credential)";
// It starts at the sign and looks back for the name, because signs are much rarer than letters.
const ASSIGNMENT = new RegExp(
  String.raw`[=:](?<=${KEYWORD}\w{0,16}((?:\\{0,7}["'])?\]?[ \t]{0,24})[=:])[=>]?[ \t]{0,24}`,
  "gi",
);
const FLAG = /--[a-z-]{0,30}(?:password|passphrase|secret|token|key) (?!-)/g;
const NAME_BEFORE = /(?<=([\w.-]{1,80}))/y;
const ENV_NAME = /(?:^|^[nrt]|\.)[A-Z][A-Z\d_]*$/;

const OPENING_QUOTE = /\\{0,7}["'`]/y;
const ENV_VALUE = /[^\s"'`\\]*/y;
const BARE_VALUE = /[^\s"'`\\&,;)}\]]*/y;
const MAX_QUOTED_CHARS = 8192;

export function findAssignments(text: string, spans: Span[]): void {
  scan(ASSIGNMENT, text, ({ 0: sign, 1: gap = "", index }) => {
    const name = nameBefore(text, index - gap.length);
    const isEnv = gap === "" && sign === "=" && ENV_NAME.test(name);
    return addValue(text, spans, { name, at: index + sign.length, isEnv });
  });
  scan(FLAG, text, ({ 0: flag, index }) =>
    addValue(text, spans, { name: flag.trim(), at: index + flag.length, isEnv: false }),
  );
}

function nameBefore(text: string, end: number): string {
  NAME_BEFORE.lastIndex = end;
  return NAME_BEFORE.exec(text)?.[1] ?? "";
}

interface Candidate {
  name: string;
  at: number;
  isEnv: boolean;
}

/** Judges the value by its beginning, and reads the whole of it only if it is a secret. Returns where that ends. */
function addValue(text: string, spans: Span[], { name, at, isEnv }: Candidate): number | undefined {
  const secretClass = classifyName(name);
  if (!secretClass) return undefined;
  const start = endOfMatch(OPENING_QUOTE, text, at);
  const quote = text.slice(at, start);
  const sample = text.slice(start, start + SAMPLE_CHARS);
  const value = sample.slice(0, valueEnd(sample, 0, quote, isEnv));
  if (!isSecretValue(secretClass, notationOf(quote, isEnv), value)) return undefined;
  const end = valueEnd(text, start, quote, isEnv);
  spans.push({ start, end, kind: secretClass === "password" ? "password" : "secret" });
  return end;
}

function notationOf(quote: string, isEnv: boolean): Notation {
  if (isEnv) return "env";
  return quote ? "quoted" : "bare";
}

function valueEnd(text: string, start: number, quote: string, isEnv: boolean): number {
  if (!quote) return endOfMatch(isEnv ? ENV_VALUE : BARE_VALUE, text, start);
  const limit = Math.min(text.length, start + MAX_QUOTED_CHARS);
  for (let at = start; at < limit; at++) {
    if (text[at] === "\n" || text[at] === "\r") return at;
    if (text.startsWith(quote, at) && text[at - 1] !== "\\") return at;
  }
  return endOfMatch(ENV_VALUE, text, limit);
}
