// Decides whether a name and the value given to it make a credential, or are ordinary code.

/** A password may be any word. A key is random text, which tells it from a lexer's token or a map's key. */
export type SecretClass = "password" | "key";

/** `env` is `NAME=value`; a `setting` stands alone as in a configuration file; `bare` may well be a variable in code. */
export type Notation = "env" | "quoted" | "setting" | "bare";

const SUFFIX = "(?:_(?:base|value|prod|production|dev|staging|test|live|old|new|b64|base64))?_?\\d{0,2}$";
const PASSWORD_NAME = new RegExp(`(?:password|passwd|passphrase|(?:^|_)pass|(?:^|_)pwd)${SUFFIX}`);
const KEY_OWNER = "api|secret|private|access|auth|signing|encryption|master|license|app|account|subscription|client";
const KEY_NAME = new RegExp(`(?:secret|token|credentials?|(?:^_?|[a-z]_)auth|(?:${KEY_OWNER})_?key)${SUFFIX}`);
const ENV_KEY_NAME = /^[A-Z\d_]+_KEY$/;
const HARMLESS_NAME = /(?:^|_)(?:public|publishable|page|next|continuation|cancellation|sync|idempotency|cache)_/;

/** Every name of a secret holds one of these. */
export const SECRET_WORD: RegExp = /pass|pwd|secret|token|key|auth|credential/i;

/** Only this much of a name or value is looked at. */
export const SAMPLE_CHARS = 80;

export function classifyName(name: string): SecretClass | null {
  if (!SECRET_WORD.test(name)) return null;
  const words = name
    .slice(-SAMPLE_CHARS)
    .replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_")
    .toLowerCase();
  // Alone, these are mostly a test's result and the working directory.
  if (name === "PASS" || name === "PWD") return null;
  if (PASSWORD_NAME.test(words)) return words === "pass" || words === "pwd" ? "key" : "password";
  if (HARMLESS_NAME.test(words)) return null;
  return KEY_NAME.test(words) || ENV_KEY_NAME.test(name.slice(-SAMPLE_CHARS)) ? "key" : null;
}

const REFERENCE = /^(?:\$[{(]|\$[A-Z_]+\d?$|\$[a-z_]+$|\{|<|\[|%[s(]|%\w+%$|#\{|(?:process\.)?env[.:]|os\.)/;
const STAND_IN =
  /^(?:[*x.…•_-]+$|your[_ -]|(?:true|false|null|none|nil|undefined|required|string|password|redacted)$)|\.\.\.$/i;
const LOCATION = /^(?:~|\.{1,2})\/|^\/[a-z_.-]+(?:\/|$)|^\/Users\/|^[A-Z]:\\|^[a-z]+:\/\//;

/** A value that stands for a secret without being one: `$TOKEN`, `<password>`, `****`, or our own marker. */
export function isPlaceholder(value: string): boolean {
  return value === "" || value.includes("${") || REFERENCE.test(value) || STAND_IN.test(value);
}

const EXPRESSION = /^[!&*@-]?[A-Za-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[A-Za-z_$]+\d{0,2}(?![A-Za-z\d-]))|^[(!=>]/;
const IDENTIFIER = /^_*[A-Za-z][a-z]{1,15}(?:[A-Z_][a-z]{1,15})*\d{0,2}$|^[A-Z]+(?:_[A-Z]+)+\d{0,2}$/;
/** What a form or a translation file gives to the name `password`. */
const LABEL = /[Pp]assw(?:or)?d|PASSWORD|^[A-Z][a-z]* |^\s|^[^ -~]+$/;

/** In `NAME=value` a dot or a bracket may be part of a password, so it takes more to make code of it. */
const ENV_EXPRESSION = /^[A-Za-z_][\w.]*(?:[([]$|\(\)|\.[A-Z_]+[,;)]*$|\.\w*(?:pass|secret|token|key)[a-z_]*[,;)]*$)/;
const TYPE_OR_VARIABLE = /^(?:boolean|number|unknown|varchar|optional)$|^[A-Z]\w*(?:Key|Token|Secret|Array|Str)$/;

export function isSecretValue(secretClass: SecretClass, notation: Notation, whole: string): boolean {
  const value = whole.slice(0, SAMPLE_CHARS);
  if (isPlaceholder(value) || LOCATION.test(value)) return false;
  if (notation === "env") {
    return !ENV_EXPRESSION.test(value) && (secretClass === "password" || (value.length >= 6 && /\D/.test(value)));
  }
  if (notation !== "quoted" && (EXPRESSION.test(value) || TYPE_OR_VARIABLE.test(value))) return false;
  return secretClass === "key" ? looksRandom(value) : isPassword(notation, value);
}

function isPassword(notation: Notation, value: string): boolean {
  if (notation === "quoted") return value.length >= 4 && (/\d/.test(value) || !LABEL.test(value));
  if (value.length < 6) return false;
  return /[\d!@#%^*]/.test(value) || (notation === "setting" && !LABEL.test(value));
}

export function looksRandom(value: string): boolean {
  if (value.length < 8 || /[^!-~]|^0x[\da-f]{1,16}$/i.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) && (value.length >= 16 || !IDENTIFIER.test(value));
  return /^[a-z]{16,}$/.test(value) || (value.length >= 20 && /^[A-Za-z+/=]+$/.test(value) && !IDENTIFIER.test(value));
}
