// `DB_PASSWORD=…`, `"api_key": "…"`, `?token=…` and their like, also inside JSON-escaped text.
import { endsLine, INDENT, startsLine } from "./lines.ts";
import { ENV_NAME, type Name } from "./secret-names.ts";
import { isPlaceholder, isSecretValue, type Notation } from "./secret-values.ts";
import { endOfMatch, matchesAt, QUOTE } from "./spans.ts";
import { passphraseEnd, type Value, valueAt } from "./value-extent.ts";

const TYPE = String.raw`(?:: ?[\w&'.<>[\]|? ]{1,32}?| string)(?= ?= ?[bru@]?${QUOTE})`;
/** What may stand around a string without making another of it. */
const WRAPPER = String.raw`(?:(?:[bru@]|(?:Secret\w{0,6}|\[\]byte|String::from|Buffer\.from|Some|bytes)\()(?=${QUOTE}))?`;
/** YAML's anchors and tags. */
const NODE_PROPERTY = String.raw`(?:(?:&|!!)[a-z_-]{1,32} (?=\S))?`;
const SIGN = new RegExp(
  String.raw`(?:${QUOTE}?\]?|\[\d{0,4}\]|\*\*)(?:${TYPE})?${INDENT}(?:[:?]?=[=>]{0,2}|:(?!:)(?:\*\*(?= ))?|<-|：)${INDENT}${NODE_PROPERTY}${WRAPPER}`,
  "y",
);
/** `flag ? "password" : "token"` assigns nothing. */
const TERNARY_BRANCH = /(?<=\? \\{0,7}["']?)/y;
/** What follows a value in a properties file, a query or a connection string. */
const PAIR_END = /$|[\s;&"']|\\+[nr"]/y;

/** The secret that is assigned to a name, if one is. */
export function assignedSecret(text: string, name: Name): { start: number; end: number } | undefined {
  const signEnd = endOfMatch(SIGN, text, name.end);
  const sign = text.slice(name.end, signEnd);
  if (sign === "") return undefined;
  const isEnv = sign === "=" && ENV_NAME.test(name.text);
  const value = valueAt(text, signEnd, isEnv ? "shell" : "code");
  if (isNoAssignment(text, name, sign, value)) return undefined;

  const notation = isEnv ? "env" : notationOf(text, name, sign, value);
  const { start, quote, sample } = value;
  const mayFillLine = !quote && name.secretClass === "password" && /^(?: ?= ?|:[ \t]+)$/.test(sign);
  const lineEnd = mayFillLine && startsLine(text, name.start) ? passwordEnd(text, start, sign, isEnv) : undefined;
  if (lineEnd) return { start, end: lineEnd };
  return isSecretValue(name.secretClass, notation, sample) ? { start, end: value.end() } : undefined;
}

/** On a line of its own, a password is all of the rest, with its spaces and punctuation. */
function passwordEnd(text: string, start: number, sign: string, isEnv: boolean): number | undefined {
  const word = valueAt(text, start, "shell");
  if (isPlaceholder(word.sample)) return undefined;
  // After `=`, a `;` or an `&` goes on to another pair.
  const isOneWord = sign.startsWith(":") && /\d.*\w$/.test(word.sample) && endsLine(text, start + word.sample.length);
  const end = isOneWord ? word.end() : passphraseEnd(text, word);
  if (!end) return undefined;
  const notation = isEnv ? "env" : sign === " = " ? "bare" : "setting";
  return isSecretValue("password", notation, text.slice(start, end)) ? end : undefined;
}

function isNoAssignment(text: string, name: Name, sign: string, { quote }: Value): boolean {
  if (sign.includes(" :") && matchesAt(TERNARY_BRANCH, text, name.start)) return true;
  if (sign === ":" && text.endsWith("${", name.start)) return true;
  if (sign.includes("==")) return !quote || text.endsWith("typeof ", name.start);
  // In `prompt='Password: ', stream=None`, the quotation mark ends a label and starts no value.
  return quote !== "" && sign === ": " && text.endsWith(quote, name.start);
}

function notationOf(text: string, name: Name, sign: string, { quote, start, sample }: Value): Notation {
  if (quote) return "quoted";
  const end = start + sample.length;
  if (sign === "=") return matchesAt(PAIR_END, text, end) ? "setting" : "bare";
  if (!endsLine(text, end)) return "bare";
  if (/^:[ \t]/.test(sign)) {
    // A variable in a Compose file or a workflow.
    return ENV_NAME.test(name.text) && /_(?:SECRET|TOKEN)/.test(name.text) && /^[a-z-]+$/.test(sample)
      ? "env"
      : "setting";
  }
  // With spaces around its sign, a line of an INI file reads like code. A digit is rare in a variable's name.
  return /\d/.test(sample) && startsLine(text, name.start) ? "setting" : "bare";
}
