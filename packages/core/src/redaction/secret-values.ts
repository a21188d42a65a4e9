// Decides whether the value that a secret's name is given is a credential, or is code, prose or a placeholder.
import type { SecretClass } from "./secret-names.ts";

/**
 * `env` is `NAME=value`; a `setting` stands alone as in a configuration file; `bare` may well be a variable in code;
 * a `mention` may well be the next word of a sentence.
 */
export type Notation = "env" | "quoted" | "setting" | "bare" | "mention";

/** Only this much of a value is looked at. */
export const SAMPLE_CHARS = 80;

const REFERENCE =
  /^(?:\$[{(]|\$[A-Z_]+\d?$|\$[a-z_]+$|\$\d$|%s$|%\(|%\w+%$|#\{|(?:process\.|\$)?env[.:]|os\.(?:get)?env)/;
/** A password may begin with a bracket too. A blank closes it, or holds only words, or is doubled as in a template. */
const BRACKETED = /^(?:\{[^]*\}|<[^]*>|\[[^]*\]|[{<[][A-Za-z_.$-]*(?:$|[\s"':,([])|\{[{%]|<[%?]|\[\[)/;
const STAND_IN =
  /^(?:[*x.…•_-]+$|your[_ -][a-z_ -]*\d{0,3}$|(?:true|false|null|none|nil|undefined|required|optional|string|password|redacted|hidden)$)|\.\.\.$/i;
const MASKED = /\*{4}|•{4}|^\(sensitive/;
const LOCATION = /^(?:~|\.{1,2})\/|^\/[a-z_.-]+(?:\/[\w./-]*)?$|^\/Users\/|^[A-Z]:\\|^[a-z]+:\/\/|^arn:aws/;

/** A value that stands for a secret without being one: `$TOKEN`, `<password>`, `****`, or our own marker. */
export function isPlaceholder(value: string): boolean {
  if (value === "" || value.startsWith("[REDACTED:") || value.includes("${")) return true;
  const isBlank = BRACKETED.test(value) && !/^.\w*\d[a-z]\w*\d\w*.$/i.test(value);
  return isBlank || REFERENCE.test(value) || STAND_IN.test(value) || MASKED.test(value);
}

const EXPRESSION =
  /^[!&*@-]?[A-Za-z_$][\w$]*(?:!?[([<]|(?:\??\.|->|::)(?:[A-Za-z_$]+\d{0,2}(?![A-Za-z\d-])|\w+[(.[]))|^[(!=>]|^\/[\^[(\\]/;
/** A setting is taken for code only if all of it reads as code: names joined by dots, then a call or an index. */
const WHOLE_EXPRESSION =
  /^[!&*@-]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|->|::)[A-Za-z_$][\w$]*)*!?(?:[([<](?:[A-Za-z_.]*|.*[)\]>([{].*))?$|^[(=>][^\d]*$|^\(.*\)|^\/[\^[(\\]/;
const IDENTIFIER = /^_*[A-Za-z][a-z]{1,15}(?:[A-Z_][a-z]{1,15})*\d{0,2}$|^[A-Z]+(?:_[A-Z]+)+\d{0,2}$/;
/** What a form or a translation file gives to the name `password`. */
const LABEL = /[Pp]assw(?:or)?d|PASSWORD|^[A-Z][a-z]* |^\s|^[^ -~]+$/;

/** In `NAME=value` a dot or a bracket may be part of a password, so it takes more to make code of it. */
const ENV_EXPRESSION = /^[A-Za-z_][\w.]*(?:[([]$|\(\)|\.[A-Z_]+[,;)]*$|\.\w*(?:pass|secret|token|key)[a-z_]*[,;)]*$)/;
const TYPE_OR_VARIABLE =
  /^(?:boolean|number|unknown|varchar|integer|character)$|^(?:\w+\.)?[A-Z]\w*(?:Key|Token|Secret|Password|Array|Str|String)$/;
/** As in "the password is base64 encoded", and the dates, files and versions that follow a word in a listing. */
const TECHNICAL_TERM =
  /^(?:sha|md|base|argon|pbkdf|utf|aes|rsa|hs|rs|oauth|scram-sha|u?int|n?varchar)-?\d|^\d{1,5}-?[a-z]{1,10}$|^\d{4}-\d\d-\d\d|^v?\d+\.\d+|^[\w./@-]+\.[a-z]{1,4}(?::\d+)*$/i;

export function isSecretValue(secretClass: SecretClass, notation: Notation, whole: string): boolean {
  const value = whole.slice(0, SAMPLE_CHARS);
  if (isPlaceholder(value) || LOCATION.test(value)) return false;
  if (isCode(notation, value) || (notation === "mention" && TECHNICAL_TERM.test(value))) return false;
  if (secretClass === "maybe-key") return notation === "env" ? looksRandom(value) : looksGenerated(value);
  if (notation === "env") return secretClass === "password" || /^(?=.*\D).{6}|^\d{12}/.test(value);
  return secretClass === "password" ? isPassword(notation, value) : looksRandom(value);
}

function isCode(notation: Notation, value: string): boolean {
  if (notation === "quoted") return false;
  if (notation === "env") return ENV_EXPRESSION.test(value);
  if (TYPE_OR_VARIABLE.test(value)) return true;
  if (value.startsWith("this.") || (notation === "bare" && /^[\w$]{20,}$/.test(value) && isMostlyWords(value)))
    return true;
  if (!EXPRESSION.test(value) || looksGenerated(value)) return false;
  return notation === "bare" || (WHOLE_EXPRESSION.test(value) && !/^!\w*\d\w*$/.test(value));
}

function isPassword(notation: Notation, value: string): boolean {
  if (notation === "quoted") return value.length >= 4 && (/\d/.test(value) || !LABEL.test(value));
  if (value.length < 6) return false;
  if (notation === "mention") return /^(?=.*\d)(?=.*[a-z])[!-~]+$/i.test(value) || isScrambled(value);
  return /[\d!@#%^*]/.test(value) || (notation === "setting" && !LABEL.test(value));
}

/** Not a word, nor an identifier. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /[^!-~]|^0x[\da-f]{1,16}$/i.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) && (value.length >= 16 || !IDENTIFIER.test(value));
  if (/^[a-z]{16,}$/.test(value) || isScrambled(value) || looksGenerated(value)) return true;
  return value.length >= 20 && /^[A-Za-z+/=]+$/.test(value) && !IDENTIFIER.test(value);
}

/** Words keep to one kind of character for a while. What a machine drew at random keeps changing. */
export function looksGenerated(value: string): boolean {
  if (value.length < 16 || /[^!-~]|[()[\]{}<>|]/.test(value)) return false;
  if (/^(?=.*\d)(?=.*[a-f])[\da-f-]{24,}$/i.test(value)) return true;
  // A name with a hash in it, such as a cache's key.
  if (value.split(/[-_./:]/).filter((part) => /^[A-Za-z][a-z]{3,}$/.test(part)).length > 1) return false;
  return runsOf(value).length >= value.length / (/\d/.test(value) ? 4 : 3) && !isMostlyWords(value);
}

/** One in twenty random texts of 16 characters has no digit. Its capitals still fall where no identifier has them. */
function isScrambled(value: string): boolean {
  return /^[\w+/=-]{12,}$/.test(value) && /[a-z][A-Z]{2}|[A-Z]{2}[a-z][A-Z]/.test(value) && !isMostlyWords(value);
}

function isMostlyWords(value: string): boolean {
  const runs = runsOf(value);
  const words = runs.filter((run) => /^[A-Z]?[a-z]{3,}$|^[A-Z]{3,}$/.test(run) && /[aeiou]/i.test(run));
  return words.join("").length >= runs.join("").length * 0.7;
}

function runsOf(value: string): string[] {
  return value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}
