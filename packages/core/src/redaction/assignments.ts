// `DB_PASSWORD=…`, `"api_key": "…"`, `?token=…`, `--password …` and their like, also inside JSON-escaped text.
import { classifyName, isSecretValue, kindOf, type Notation, SAMPLE_CHARS, SECRET_WORD } from "./secret-names.ts";
import { endOfMatch, matchesAt, scan, type Span } from "./spans.ts";

// It starts at the sign and looks back for the name, because signs are much rarer than letters.
const ASSIGNMENT = new RegExp(
  String.raw`[=:](?<=(?:${SECRET_WORD.source})(?:\w{0,16}|-data)((?:\\{0,7}["'])?\]?(?:: ?&?str(?:ing)?)?[ \t]{0,24})[=:])[=>]{0,2}[ \t]{0,24}`,
  "gi",
);
const FLAG = /--[a-z-]{0,30}(?:password|passphrase|secret|token|key) (?!-)/g;
/** The `n` of an escaped line break is no part of the name. */
const NAME_BEFORE = /(?<=((?:(?<!\\)[\w.-]|[^\Wnrt]){1,80}))/y;
/** `flag ? "password" : "token"` assigns nothing. */
const TERNARY_BRANCH = /(?<=\? \\{0,7}["']?)/y;
const ENV_NAME = /^[A-Z][A-Z\d_]*$/;

const OPENING_QUOTE = /\\{0,7}["'`]/y;
const ENV_VALUE = /[^\s"'`\\]*/y;
const BARE_VALUE = /[^\s"'`\\&,;)}\]]*/y;
const MAX_QUOTED_CHARS = 8192;

/** What follows a value in a line of YAML (`:`), and in a properties file, a query or a connection string (`=`). */
const SETTING_ENDS = new Map([
  [": ", /$|[\r\n]|\\+[nr]/y],
  ["=", /$|[\s;&"']|\\+[nr"]/y],
]);

interface Assignment {
  name: string;
  nameAt: number;
  /** All that lies between the name and the value. */
  sign: string;
}

export function findAssignments(text: string, spans: Span[]): void {
  scan(ASSIGNMENT, text, ({ 0: sign, 1: gap = "", index }) => {
    const nameEnd = index - gap.length;
    NAME_BEFORE.lastIndex = nameEnd;
    const name = NAME_BEFORE.exec(text)?.[1] ?? "";
    const nameAt = nameEnd - name.length;
    if (gap.endsWith(" ") && matchesAt(TERNARY_BRANCH, text, nameAt)) return undefined;
    return addValue(text, spans, { name, nameAt, sign: gap + sign });
  });
  scan(FLAG, text, ({ 0: flag, index }) => addValue(text, spans, { name: flag.trim(), nameAt: index, sign: " " }));
}

/** Judges the value by its beginning, and reads the whole of it only if it is a secret. Returns where that ends. */
function addValue(text: string, spans: Span[], { name, nameAt, sign }: Assignment): number | undefined {
  const secretClass = classifyName(name);
  if (!secretClass) return undefined;
  const quoteAt = nameAt + name.length + sign.length;
  const start = endOfMatch(OPENING_QUOTE, text, quoteAt);
  const quote = text.slice(quoteAt, start);
  if (sign.includes("==") && (!quote || isTypeTest(text, nameAt))) return undefined;
  if (quote && isInsideQuotes(text, nameAt, sign, quote)) return undefined;

  const isEnv = sign === "=" && ENV_NAME.test(name);
  const sample = text.slice(start, start + SAMPLE_CHARS);
  const value = sample.slice(0, valueEnd(sample, 0, quote, isEnv));
  const notation = isEnv ? "env" : notationOf(text, sign, quote, start + value.length);
  if (!isSecretValue(secretClass, notation, value)) return undefined;

  const end = valueEnd(text, start, quote, isEnv);
  spans.push({ start, end, kind: kindOf(secretClass) });
  return end;
}

function isTypeTest(text: string, nameAt: number): boolean {
  return text.endsWith("typeof ", nameAt);
}

/** In `prompt='Password: ', stream=None`, the quotation mark ends a label and starts no value. */
function isInsideQuotes(text: string, nameAt: number, sign: string, quote: string): boolean {
  return sign === ": " && text.endsWith(quote, nameAt);
}

function notationOf(text: string, sign: string, quote: string, valueEndAt: number): Notation {
  if (quote) return "quoted";
  const settingEnd = SETTING_ENDS.get(sign);
  return settingEnd && matchesAt(settingEnd, text, valueEndAt) ? "setting" : "bare";
}

function valueEnd(text: string, start: number, quote: string, isEnv: boolean): number {
  if (!quote) return endOfMatch(isEnv ? ENV_VALUE : BARE_VALUE, text, start);
  const limit = Math.min(text.length, start + MAX_QUOTED_CHARS);
  for (let at = start; at < limit; at++) {
    if (text[at] === "\n" || text[at] === "\r") return at;
    if (text[at] === quote[0] && text.startsWith(quote, at) && text[at - 1] !== "\\") return at;
  }
  return endOfMatch(ENV_VALUE, text, limit);
}
