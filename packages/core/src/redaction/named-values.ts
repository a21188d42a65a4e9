// Secrets whose name comes before them with no `=` or `:` to assign them: in SQL, XML, manifests and sentences.
import { classifyName, isSecretValue, kindOf, type Notation } from "./secret-names.ts";
import { QUOTE, scan, type Span } from "./spans.ts";

interface Form {
  /** All that comes before the value. Without a `name` group, the value is a password. */
  lead: string;
  notation: Notation;
}

const NAME = String.raw`(?<name>[\w.-]{1,64})`;
const SPACE = String.raw`(?:\s|\\{1,4}[nr])`;
const SPOKEN_NAME = "(?<name>password|passphrase|secret|token|(?:api|access|secret) key)";

const FORMS: Form[] = [
  {
    lead: `(?:name|key)${QUOTE}?[:=] ?${QUOTE}?${NAME}${QUOTE}?[, ]?${SPACE}{0,40}${QUOTE}?(?<![a-mo-z])value${QUOTE}?[:=] ?`,
    notation: "setting",
  },
  { lead: String.raw`<${NAME}>(?=[^\s<]{1,256}</)`, notation: "setting" },
  { lead: `(?:ENV|configure set) ${NAME} `, notation: "mention" },
  { lead: String.raw`\(${QUOTE}(?<name>[a-z\d]{1,32}_\w{1,48})${QUOTE}, ?(?=${QUOTE})`, notation: "mention" },
  {
    lead: String.raw`(?:identified (?:with \w{1,32} )?by|(?:with|login|encrypted) password) (?=')`,
    notation: "quoted",
  },
  { lead: String.raw`(?:login \S{1,64} password|requirepass) `, notation: "mention" },
  { lead: `${SPOKEN_NAME}(?: is:?|(?<= key):) `, notation: "mention" },
  { lead: "(?:密码|密钥|令牌)(?:[是为][:：]?|[:：]) ?", notation: "mention" },
];

/** Each form holds one of these, or else the name of a secret. */
export const NAMING_WORD: RegExp = /identified |密码|密钥|令牌/i;
/** A line that names a secret whose value is on the next, as in a Kubernetes manifest. */
export const NAMING_LINE: RegExp = /(?:name|key)["'\\]*[:=] ?["'\\]*([\w.-]{1,64})["'\\]*[, ]?\r?\n$/i;

const QUOTED_VALUE = String.raw`(?<=["'\x60])[^"'\x60\\\r\n]{1,1024}(?=${QUOTE})`;
/** Printable ASCII, without the punctuation that ends a sentence. */
const BARE_VALUE = String.raw`(?:(?!["'\x60\\<,;])[!-~]){1,1024}(?<![.:)}])`;

const PATTERNS = FORMS.map(({ lead, notation }) => ({
  pattern: new RegExp(`${lead}${QUOTE}?(?<value>${QUOTED_VALUE}|${BARE_VALUE})`, "gi"),
  notation,
}));

export function findNamedValues(text: string, spans: Span[]): void {
  for (const { pattern, notation } of PATTERNS) {
    scan(pattern, text, ({ 0: found, groups: { name = "password", value = "" } = {}, index }) => {
      const secretClass = classifyName(name.replace(" ", "_"));
      if (!secretClass || !isSecretValue(secretClass, notation, value)) return undefined;
      const end = index + found.length;
      spans.push({ start: end - value.length, end, kind: kindOf(secretClass) });
      return undefined;
    });
  }
}
