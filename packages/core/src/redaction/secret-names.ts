// Decides whether a name is that of a credential.

/**
 * A password may be any word. A key is random text, which tells it from a lexer's token or a map's key. A `maybe-key`
 * has a name that is as often something else's, so only a value that a machine drew counts.
 */
export type SecretClass = "password" | "key" | "maybe-key";

/** A secret's name, where it stands in a text. */
export interface Name {
  text: string;
  start: number;
  end: number;
  secretClass: SecretClass;
}

/** Every name of a secret holds one of these. */
export const SECRET_WORD: RegExp =
  /pass|pwd|pw(?![a-z])|psk|secret|token|key|auth|cred|_pat(?![a-z])|salt|pepper|mnemonic|phrase|jwt|hmac/i;

// Each pattern below reads a name as lower-case words with `_` between them.
const SUFFIX = "(?:_(?:base|value|string|data|prod|production|dev|staging|test|live|old|new|b64|base64))?_?\\d{0,4}$";
const PASSWORD_NAME = new RegExp(
  "(?:pass_?(?:wor[dt]|wd|phrase|code)|(?:^|_|db|ssh|store|key|require|admin|user|smtp)pass|pwd|(?:^|_|bind|root)pw|" +
    `(?:^|_)psk|masterauth|mnemonic|(?:seed|recovery)_phrase)${SUFFIX}`,
);
const KEY_OWNER =
  "api|secret|private|priv|access|auth|signing|signature|encryption|master|license|app|application|account|" +
  "subscription|client|shared|unseal|recovery|hmac|jwt";
const KEY_NAME = new RegExp(`(?:secret|token|credentials?|creds|(?:^_?|[a-z]_)auth|(?:${KEY_OWNER})_?key)${SUFFIX}`);
/** Only the word just before `key` says what kind it is: `CACHE_KEY` opens nothing, and `CACHE_API_KEY` does. */
const LOOKUP_KEY = new RegExp(
  "(?:^|_)(?:public|pub|publishable|cache|idempotency|foreign|partition|sort|row|hash|range|object|s3|file|" +
    `storage|query|lookup|dedupe?|unique|group|routing|lock|host|site|issue|project|item|node|parent|gpg|socket)_?key${SUFFIX}`,
);
const PAGING_TOKEN = /(?:^|_)(?:next|page|pagination|continuation|cancellation|sync|idempotency|resume)_token$/;
const PAGING_VARIABLE = /^(?:NEXT_)?(?:NEXT|PAGE|CONTINUATION)_TOKEN$/;
/** As in `API_KEY_OPENAI` and `mailgunKey`. */
const QUALIFIED_NAME =
  /(?:^|_)(?:password|secret|token|(?:api|private)_?key)s?(?:_|$)|_(?:pat|key|jwt)$|^key\d$|hmac$|salt$|pepper$/;
const SETTING_QUALIFIER =
  /_(?:ids?|names?|type|arn|url|uri|file|path|dir|header|prefix|algo(?:rithm)?|hash|digest|address|version|ref|at|count|endpoint)$/;

export const ENV_NAME: RegExp = /^[A-Z][A-Z\d_]*$/;
const NAME_CHARS = 80;

export function classifyName(name: string): SecretClass | null {
  if (!SECRET_WORD.test(name) || name.includes("[REDACTED:")) return null;
  // Alone, these are mostly a test's result and working directories.
  if (name === "PASS" || name === "PWD" || name === "OLDPWD") return null;
  const tail = name.slice(-NAME_CHARS);
  const words = wordsOf(tail);
  if (PASSWORD_NAME.test(words))
    return /^(?:pass|pwd?|mnemonic)$/.test(words) && name !== "MNEMONIC" ? "key" : "password";
  const isEnv = ENV_NAME.test(tail);
  if (LOOKUP_KEY.test(words) || (isEnv ? PAGING_VARIABLE.test(tail) : PAGING_TOKEN.test(words))) return null;
  if (KEY_NAME.test(words) || (isEnv && /(?<!primary)_key$/.test(words))) return "key";
  // In `token.owner`, the last part alone says what the value is.
  const member = wordsOf(tail.slice(tail.lastIndexOf(".") + 1));
  return QUALIFIED_NAME.test(member) && !SETTING_QUALIFIER.test(member) ? "maybe-key" : null;
}

function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[ ./:-]/g, "_").toLowerCase();
}

/** What the marker calls it. */
export function kindOf(secretClass: SecretClass): string {
  return secretClass === "password" ? "password" : "secret";
}
