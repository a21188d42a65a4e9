// Decides whether a name and the value given to it make a credential, or are ordinary code.

/** A password may be any word. A key is random text, which tells it from a lexer's token or a map's key. */
export type SecretClass = "password" | "key";

/** How the value was written: `env` is `NAME=value`, and `bare` is any other value without quotes. */
export type Notation = "env" | "quoted" | "bare";

const SUFFIX = "(?:_(?:base|value|prod|production|dev|staging|test|live|old|new|b64|base64))?_?\\d{0,2}$";
const PASSWORD_NAME = new RegExp(`(?:password|passwd|passphrase|(?:^|_)pass|(?:^|_)pwd)${SUFFIX}`);
const KEY_OWNER = "api|secret|private|access|auth|signing|encryption|master|license|app|account|subscription|client";
const KEY_NAME = new RegExp(`(?:secret|token|credentials?|(?:^|_)auth|(?:${KEY_OWNER})_?key)${SUFFIX}`);
const ENV_KEY_NAME = /^[A-Z\d_]+_KEY$/;
const HARMLESS_NAME = /(?:^|_)(?:public|publishable|page|next|continuation|cancellation|sync|idempotency|cache)_/;
const MAY_NAME_A_SECRET = /pass|pwd|secret|token|key|auth|credential/i;

/** Only this much of a name or value is looked at. */
export const SAMPLE_CHARS = 80;

export function classifyName(name: string): SecretClass | null {
  if (!MAY_NAME_A_SECRET.test(name)) return null;
  const words = name
    .slice(-SAMPLE_CHARS)
    .replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_")
    .toLowerCase();
  if (PASSWORD_NAME.test(words)) return /^(?:pass|pwd)$/.test(words) ? "key" : "password";
  if (HARMLESS_NAME.test(words)) return null;
  return KEY_NAME.test(words) || ENV_KEY_NAME.test(name.slice(-SAMPLE_CHARS)) ? "key" : null;
}

const REFERENCE = /^(?:\$[{(]|\$[A-Z_]+\d?$|\$[a-z_]+$|\{|<|\[|%[s(]|%\w+%$|#\{|(?:process\.)?env[.:]|os\.)/;
const STAND_IN = /^(?:[*x.…•_-]+$|your[_ -]|(?:true|false|null|none|nil|undefined|required|string|redacted)$)|\.\.\.$/i;
const LOCATION = /^(?:~|\.{1,2})\/|^\/[a-z_.-]+(?:\/|$)|^\/Users\/|^[A-Z]:\\|^[a-z]+:\/\//;

/** A value that stands for a secret without being one: `$TOKEN`, `<password>`, `****`, or our own marker. */
export function isPlaceholder(value: string): boolean {
  return value === "" || REFERENCE.test(value) || STAND_IN.test(value);
}

const EXPRESSION = /^[!&*@-]?[A-Za-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[A-Za-z_$]+\d{0,2}(?![A-Za-z\d-]))|^[(!=>]/;
const IDENTIFIER = /^_*[A-Za-z][a-z]{1,15}(?:[A-Z_][a-z]{1,15})*\d{0,2}$|^[A-Z]+(?:_[A-Z]+)+\d{0,2}$/;
/** What a form or a translation file gives to the name `password`. */
const LABEL = /[Pp]assw(?:or)?d|PASSWORD|^[A-Z][a-z]* |^\s|^[^ -~]+$/;

export function isSecretValue(secretClass: SecretClass, notation: Notation, whole: string): boolean {
  const value = whole.slice(0, SAMPLE_CHARS);
  if (isPlaceholder(value) || LOCATION.test(value)) return false;
  if (notation !== "quoted" && EXPRESSION.test(value)) return false;
  if (secretClass === "key") return notation === "env" ? value.length >= 6 && /\D/.test(value) : looksRandom(value);
  if (notation === "env") return true;
  if (notation === "quoted") return value.length >= 4 && (/\d/.test(value) || !LABEL.test(value));
  return value.length >= 6 && /[\d!@#%^*]/.test(value);
}

export function looksRandom(value: string): boolean {
  if (value.length < 8 || /[^!-~]/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) && (value.length >= 16 || !IDENTIFIER.test(value));
  return value.length >= 20 && /^[A-Za-z+/=]+$/.test(value) && !IDENTIFIER.test(value);
}
