// Judges the secrets that redaction finds in a file. Redaction may err towards a marker; here a whole file is at stake.
import type { Redactor } from "../redactor.ts";
import { looksGenerated } from "../secret-values.ts";
import type { SecretSpan } from "../spans.ts";
import { isIllustration, isNamedForASecret } from "./file-names.ts";
import { readingsOf } from "./readings.ts";

export interface CandidateFile {
  /** With `/` between its folders. */
  path: string;
  content: Uint8Array;
  /** The file as its readers already have it, such as in the last pushed commit. Then only a new secret counts. */
  published?: Uint8Array | undefined;
}

export type SecretFinder = Pick<Redactor, "secretsIn">;

/** Kinds that are known by the words around them. All others have a format of their own, or the user's pattern. */
const KNOWN_BY_CONTEXT = new Set(["password", "secret", "authorization", "cookie"]);

const MADE_UP = /example|dummy|fake|placeholder|change[_-]?(?:me|this|it)|x{6}|0{12}|12345678|abcdefg/i;
/** The claims of the token that every JWT tutorial shows. */
const TUTORIAL_JWT = ".eyJzdWIiOiIxMjM0NTY3ODkw";
const DEFAULT_WORD =
  "postgres(?:ql)?|mysql|mariadb|mongo|redis|rabbitmq|minio|root|admin|guest|user|app|db|my|dev|local|test(?:ing)?|" +
  "demo|sample|mock|foo|bar|pass(?:word|wd)?|pwd?|secret|token|key|api";
/** What a local database or a sample is given, such as `postgres` or `test-secret`. */
const DEFAULT_VALUE = new RegExp(`^(?:(?:${DEFAULT_WORD})[_-]?){1,4}$`, "i");
const BARE_VALUE = /^\s*[!-~]{8,4096}\s*$/;
const SAMPLE_CHARS = 200;
const MIN_PASSWORD_CHARS = 4;

export function credentialInText({ path, content, published }: CandidateFile, finder: SecretFinder): string | null {
  const isLenient = isIllustration(path);
  const known = new Set<string>();
  for (const { text } of published ? readingsOf(published) : []) {
    for (const { start, end } of finder.secretsIn(text)) known.add(text.slice(start, end));
  }
  for (const { text, hasLines } of readingsOf(content)) {
    const secret = finder.secretsIn(text).find(({ start, end, kind }) => {
      const value = text.slice(start, end);
      return !known.has(value) && seemsReal(kind, value.slice(0, SAMPLE_CHARS), isLenient);
    });
    if (secret) return `holds a secret${hasLines ? ` on line ${lineOf(secret, text)}` : ""} (${secret.kind})`;
    const isBare = hasLines && isNamedForASecret(path) && BARE_VALUE.test(text);
    if (isBare && seemsReal("secret", text.trim(), isLenient)) return "is one bare value, under the name of a secret";
  }
  return null;
}

function seemsReal(kind: string, value: string, isLenient: boolean): boolean {
  if (kind === "custom" || kind === "private-key") return true;
  if (!KNOWN_BY_CONTEXT.has(kind)) return !MADE_UP.test(value) && !value.includes(TUTORIAL_JWT);
  if (value.length < MIN_PASSWORD_CHARS || MADE_UP.test(value) || DEFAULT_VALUE.test(value)) return false;
  return !isLenient || looksGenerated(value);
}

function lineOf({ start }: SecretSpan, text: string): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
