// Decides whether a name and the value given to it make a credential, or are ordinary code.

/** A password may be any word. A key is random text, which tells it from a lexer's token or a map's key. */
export type SecretClass = "password" | "key" | "maybe-key";

/**
 * `env` is `NAME=value`; a `setting` stands alone as in a configuration file; `bare` may well be a variable in code;
 * a `mention` may well be the next word of a sentence.
 */
export type Notation = "env" | "quoted" | "setting" | "bare" | "mention";

const SUFFIX = "(?:_(?:base|value|prod|production|dev|staging|test|live|old|new|b64|base64))?_?\\d{0,4}$";
const PASSWORD_NAME = new RegExp(`(?:password|passwd|passphrase|(?:^|_)pass|(?:^|_)pwd|_pw)${SUFFIX}`);
const KEY_OWNER = "api|secret|private|access|auth|signing|encryption|master|license|app|account|subscription|client";
const KEY_NAME = new RegExp(`(?:secret|token|credentials?|(?:^_?|[a-z]_)auth|(?:${KEY_OWNER})_?key)${SUFFIX}`);
const OTHER_KEY_NAME = /^[A-Z\d_]+_KEY$|^client-key-data$/;
/** As in `API_KEY_OPENAI`. Most such names are of settings, as `TOKEN_URL` is, so only a random value counts. */
const QUALIFIED_NAME = /(?:^|_)(?:PASSWORD|SECRET|TOKEN|API_KEY)_[A-Z\d]+$|_(?:PAT|SALT)$/;
const SETTING_QUALIFIER =
  /_(?:ID|NAME|TYPE|ARN|URL|URI|FILE|PATH|DIR|HEADER|PREFIX|ALGO(?:RITHM)?|HASH|ADDRESS|VERSION)$/;
const HARMLESS_NAME = /(?:^|_)(?:public|publishable|page|next|continuation|cancellation|sync|idempotency|cache)_/;

/** Every name of a secret holds one of these. */
export const SECRET_WORD: RegExp = /pass|pwd|_pw|secret|token|key|auth|credential|_pat(?![a-z])|_salt/i;

/** Only this much of a name or value is looked at. */
export const SAMPLE_CHARS = 80;

export function classifyName(name: string): SecretClass | null {
  if (!SECRET_WORD.test(name)) return null;
  const tail = name.slice(-SAMPLE_CHARS);
  const words = tail.replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_").toLowerCase();
  // Alone, these are mostly a test's result and the working directory.
  if (name === "PASS" || name === "PWD") return null;
  if (PASSWORD_NAME.test(words)) return words === "pass" || words === "pwd" ? "key" : "password";
  if (HARMLESS_NAME.test(words)) return null;
  if (KEY_NAME.test(words) || OTHER_KEY_NAME.test(tail)) return "key";
  return QUALIFIED_NAME.test(tail) && !SETTING_QUALIFIER.test(tail) ? "maybe-key" : null;
}

/** What the marker calls it. */
export function kindOf(secretClass: SecretClass): string {
  return secretClass === "password" ? "password" : "secret";
}

const REFERENCE = /^(?:\$[{(]|\$[A-Z_]+\d?$|\$[a-z_]+$|\{|<|\[|%[s(]|%\w+%$|#\{|(?:process\.)?env[.:]|os\.)/;
const STAND_IN =
  /^(?:[*x.…•_-]+$|your[_ -]|(?:true|false|null|none|nil|undefined|required|string|password|redacted)$)|\.\.\.$/i;
const LOCATION = /^(?:~|\.{1,2})\/|^\/[a-z_.-]+(?:\/|$)|^\/Users\/|^[A-Z]:\\|^[a-z]+:\/\//;

/** A value that stands for a secret without being one: `$TOKEN`, `<password>`, `****`, or our own marker. */
export function isPlaceholder(value: string): boolean {
  return value === "" || value.includes("${") || REFERENCE.test(value) || STAND_IN.test(value);
}

const EXPRESSION =
  /^[!&*@-]?[A-Za-z_$][\w$]*(?:!?[([<]|(?:\??\.|->|::)(?:[A-Za-z_$]+\d{0,2}(?![A-Za-z\d-])|\w+[(.[]))|^[(!=>]|^\/[\^[(\\]/;
const IDENTIFIER = /^_*[A-Za-z][a-z]{1,15}(?:[A-Z_][a-z]{1,15})*\d{0,2}$|^[A-Z]+(?:_[A-Z]+)+\d{0,2}$/;
/** What a form or a translation file gives to the name `password`. */
const LABEL = /[Pp]assw(?:or)?d|PASSWORD|^[A-Z][a-z]* |^\s|^[^ -~]+$/;

/** In `NAME=value` a dot or a bracket may be part of a password, so it takes more to make code of it. */
const ENV_EXPRESSION = /^[A-Za-z_][\w.]*(?:[([]$|\(\)|\.[A-Z_]+[,;)]*$|\.\w*(?:pass|secret|token|key)[a-z_]*[,;)]*$)/;
const TYPE_OR_VARIABLE =
  /^(?:boolean|number|unknown|varchar|optional)$|^(?:\w+\.)?[A-Z]\w*(?:Key|Token|Secret|Password|Array|Str)$/;
/** As in "the password is base64 encoded". */
const TECHNICAL_TERM = /^(?:sha|md|base|argon|pbkdf|utf|aes|rsa|hs|rs|oauth|scram-sha|u?int)-?\d|^\d+-?[a-z]+$/i;

export function isSecretValue(secretClass: SecretClass, notation: Notation, whole: string): boolean {
  const value = whole.slice(0, SAMPLE_CHARS);
  if (isPlaceholder(value) || LOCATION.test(value)) return false;
  if (secretClass === "maybe-key") return /^[\w+/=~-]+$/.test(value) && looksRandom(value);
  if (notation === "env") {
    return !ENV_EXPRESSION.test(value) && (secretClass === "password" || /^(?=.*\D).{6}|^\d{12}/.test(value));
  }
  if (notation === "mention" && TECHNICAL_TERM.test(value)) return false;
  if (notation !== "quoted" && (EXPRESSION.test(value) || TYPE_OR_VARIABLE.test(value))) return false;
  return secretClass === "password" ? isPassword(notation, value) : looksRandom(value);
}

function isPassword(notation: Notation, value: string): boolean {
  if (notation === "quoted") return value.length >= 4 && (/\d/.test(value) || !LABEL.test(value));
  if (value.length < 6) return false;
  if (notation === "mention") return /^(?=.*\d)(?=.*[a-z])\S+$/i.test(value);
  return /[\d!@#%^*]/.test(value) || (notation === "setting" && !LABEL.test(value));
}

export function looksRandom(value: string): boolean {
  if (value.length < 8 || /[^!-~]|^0x[\da-f]{1,16}$/i.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) && (value.length >= 16 || !IDENTIFIER.test(value));
  return /^[a-z]{16,}$/.test(value) || (value.length >= 20 && /^[A-Za-z+/=]+$/.test(value) && !IDENTIFIER.test(value));
}
