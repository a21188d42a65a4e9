// Judges the secrets that redaction finds in a file. Redaction may err towards a marker; here a whole file is at stake.
import { looksGenerated } from "../secret-values.ts";
import type { Span } from "../spans.ts";
import type { CandidateFile, SecretFinder } from "./credential-file.ts";
import { isIllustration, isNamedForASecret } from "./file-names.ts";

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
/** People type shorter runs of letters and digits into tests. */
const MIN_DRAWN_CHARS = 20;

export function credentialInText({ path, content, published }: CandidateFile, finder: SecretFinder): string | null {
  const isLenient = isIllustration(path);
  const known = new Set<string>();
  for (const text of published ? readingsOf(published) : []) {
    for (const { start, end } of finder.secretsIn(text)) known.add(text.slice(start, end));
  }
  for (const text of readingsOf(content)) {
    const secret = finder.secretsIn(text).find(({ start, end, kind }) => {
      const value = text.slice(start, end);
      return !known.has(value) && seemsReal(kind, value.slice(0, SAMPLE_CHARS), isLenient);
    });
    if (secret) return describe(secret, text);
    const isBare = isNamedForASecret(path) && BARE_VALUE.test(text);
    if (isBare && seemsReal("secret", text.trim(), isLenient)) return "is one bare value, under the name of a secret";
  }
  return null;
}

function* readingsOf(content: Uint8Array): Generator<string> {
  const text = new TextDecoder().decode(content);
  yield text;
  // Without its NUL bytes and byte order mark, ASCII in UTF-16 or UTF-32 reads like any other.
  if (text.includes("\0")) yield new TextDecoder().decode(withoutNuls(content)).replace(/^\ufffd+/, "");
}

function withoutNuls(content: Uint8Array): Uint8Array {
  const kept = new Uint8Array(content.length);
  let length = 0;
  for (const byte of content) if (byte !== 0) kept[length++] = byte;
  return kept.subarray(0, length);
}

function seemsReal(kind: string, value: string, isLenient: boolean): boolean {
  if (kind === "custom" || kind === "private-key") return true;
  if (!KNOWN_BY_CONTEXT.has(kind)) return !MADE_UP.test(value) && !value.includes(TUTORIAL_JWT);
  if (value.length < MIN_PASSWORD_CHARS || MADE_UP.test(value) || DEFAULT_VALUE.test(value)) return false;
  return !isLenient || (value.length >= MIN_DRAWN_CHARS && looksGenerated(value));
}

function describe({ start, kind }: Span, text: string): string {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) line++;
  return `holds a secret on line ${line} (${kind})`;
}
