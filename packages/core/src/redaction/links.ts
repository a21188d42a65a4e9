// The ways in which a secret follows its name with no `=` or `:` to assign it.
import { endsLine, GAP, GUTTER, INDENT, LINE_BREAK, startsLine, TAB } from "./lines.ts";
import type { Name } from "./secret-names.ts";
import { isSecretValue, type Notation } from "./secret-values.ts";
import { endOfMatch, matchesAt, QUOTE } from "./spans.ts";
import { type Syntax, valueAt } from "./value-extent.ts";

interface Connector {
  /** All that lies between the name and the value. */
  between: string;
  /** What must stand just before the name. */
  before?: string;
  /** What the name must be like. */
  name?: RegExp;
  notation: Notation;
  /** The notation of a value in quotation marks, if it is another. */
  quoted?: Notation;
  syntax?: Syntax;
  /** The name starts its line, or the value ends its own. */
  alone?: "name and value" | "value";
  /** The link is so weak that a key counts only if a machine drew it, or that nothing else does. */
  drawn?: "keys" | "all";
}

/** No word of a sentence: `API_KEY`, `github.token`, `--password`, `apiKey`. */
const IDENTIFIER = /^-|[a-zA-Z\d][_.][a-zA-Z]|[a-z][A-Z]|^(?:requirepass|masterauth|bindpw|rootpw)$/;
const SPOKEN = /(?:password|passphrase|passcode|secret|token| key)$|_/i;
const OTHER_MEMBER = String.raw`${QUOTE}?(?:type|sensitive|description|enabled|permissions)${QUOTE}?${INDENT}[:=] ?(?:${QUOTE}[^"\\\n]{0,80}${QUOTE}|\w{1,16}),?${GAP}`;

const LINKS: Connector[] = [
  // A manifest's `name:` and `value:`, a form's field, a Terraform variable or output, a cloud's parameter.
  {
    between: String.raw`${QUOTE}?(?:,|:? ?\{|:)?${GAP}(?:${OTHER_MEMBER}){0,3}${QUOTE}?(?:(?:Parameter)?value|default|content)${QUOTE}?${INDENT}[:=] ?`,
    notation: "setting",
    quoted: "quoted",
  },
  // XML, and a property list.
  {
    before: String.raw`<(?:\w{1,16}:)?|(?:name|key)=${QUOTE}`,
    between: String.raw`(?:${QUOTE}?(?: [^<>\n]{1,200})?>|</key>)(?:${GAP}<(?:string|value)>)?(?:<!\[CDATA\[)?(?=[^\s<]{1,256}</)`,
    notation: "setting",
    syntax: "markup",
  },
  { before: "<key>", between: `</key>${GAP}<string>`, notation: "quoted", syntax: "markup" },
  // `define("DB_PASSWORD", "…")`, `setPassword("…")`, `env.API_KEY || "…"` and `${API_KEY:-…}`.
  { before: String.raw`[([] ?${QUOTE}#?`, between: `${QUOTE} ?, {0,40}(?=${QUOTE})`, notation: "mention" },
  {
    name: /(?:^|\.)(?:[sS]et\w+|[wW]ith\w+|[a-z]+|apiKey)$/,
    between: String.raw`\( ?(?=${QUOTE})`,
    notation: "mention",
  },
  { between: String.raw`${QUOTE}?[\])]? (?:\|\||\?\?|\?:|or) (?=${QUOTE})`, notation: "mention" },
  { before: String.raw`\$\{`, between: ":?[-=]", notation: "mention" },
  // In a page's source, and in a URL within a URL.
  { between: "(?:&quot;: ?&quot;|%3D|%22%3A%22)", notation: "bare", syntax: "encoded" },
  // A change, as a plan shows it.
  { between: String.raw`(?:${INDENT}= ${QUOTE}[^"\\\n]{0,200}${QUOTE})? (?:->|→|-) `, notation: "mention" },
  // SQL and .netrc.
  { before: "(?:with|login|encrypted|(?:user|role) \\S{1,64}) ", between: " (?=')", notation: "quoted" },
  { before: String.raw`(?:login|user) \S{1,64}${GAP}`, between: " +", notation: "setting", alone: "value" },
  // A row of a listing.
  { name: /^[^A-Z-]+$/, between: `(?:  |${TAB})${INDENT}`, notation: "setting", alone: "name and value" },
  { between: String.raw`\x60?(?:${INDENT}[|│┃]|  |${TAB})${INDENT}`, notation: "mention", syntax: "shell" },
  { between: ",", notation: "mention", syntax: "shell", alone: "name and value" },
  // A command or a directive: `setx API_KEY …`, `--token …`, `gh secret set API_KEY --body …`.
  {
    between: String.raw`${QUOTE}?(?: --(?:type|overwrite|repo|env|vault-name)(?: [^\s-]\S{0,64})?){0,3} (?:--(?:body|value|secret-string|data)[ =]|-[bv] )`,
    notation: "setting",
    quoted: "quoted",
    syntax: "shell",
  },
  { name: /^-/, between: " (?!-)", notation: "bare", quoted: "quoted", syntax: "shell" },
  {
    before: "(?:setx?|setenv|-[gxU]{1,3}|ENV|#define) ",
    name: IDENTIFIER,
    between: " ",
    notation: "setting",
    quoted: "quoted",
    syntax: "shell",
    alone: "value",
  },
  { name: IDENTIFIER, between: `(?:${QUOTE} (?=${QUOTE})| (?!-))`, notation: "mention" },
  { name: /-/, between: ` (?=${QUOTE})`, notation: "mention" },
  // A sentence, or a program's message.
  {
    name: SPOKEN,
    between: String.raw`\x60?(?: (?:is|was)(?: now)?:?| (?:is |was |has been )?(?:set|reset|changed) to:?| \d{1,2}:| \([^()\n]{1,60}\):) `,
    notation: "mention",
    syntax: "prose",
  },
  {
    name: SPOKEN,
    between: String.raw`(?: (?:is generated )?(?:for|of) [^:\n]{1,60}?(?::| is:?| =)| [\w-]{1,32} =| \d)? `,
    notation: "mention",
    syntax: "prose",
    drawn: "keys",
  },
  // A value on a line of its own, below its name.
  {
    between: String.raw`${QUOTE}? ?[:=] ?(?:${QUOTE}{3})?${LINE_BREAK}{1,2}${GUTTER}${INDENT}(?![^\s:]{1,200}:\s)`,
    notation: "mention",
    alone: "value",
  },
  {
    name: SPOKEN,
    between: String.raw` [^:\n]{1,80}:${LINE_BREAK}{1,2}${INDENT}`,
    notation: "mention",
    alone: "value",
    drawn: "keys",
  },
  // A command's output, and a table of one column.
  { between: String.raw`${QUOTE}? ?${LINE_BREAK}(?:\d{1,4}\) )?`, notation: "mention", alone: "value", drawn: "all" },
  { between: ` *${LINE_BREAK}-{3,200}${LINE_BREAK} ?`, notation: "mention", alone: "value" },
];

const PATTERNS = LINKS.map((link) => ({
  ...link,
  between: new RegExp(link.between, "iy"),
  before: link.before === undefined ? undefined : new RegExp(`(?<=${link.before})`, "iy"),
}));

/** No word or variable is this long, so what follows it does not matter. */
const LONG_VALUE_CHARS = 100;

export function linkedSecret(text: string, name: Name): { start: number; end: number } | undefined {
  for (const link of PATTERNS) {
    const at = endOfMatch(link.between, text, name.end);
    if (at === name.end || link.name?.test(name.text) === false) continue;
    if (link.before && !matchesAt(link.before, text, name.start)) continue;
    const value = valueAt(text, at, link.syntax ?? "code");
    const { start, quote, sample } = value;
    const mustBeDrawn = link.drawn === "all" || (link.drawn === "keys" && name.secretClass === "key");
    const secretClass = mustBeDrawn ? "maybe-key" : name.secretClass;
    if (!isSecretValue(secretClass, (quote && link.quoted) || link.notation, sample)) continue;
    if (link.alone && !quote && sample.length < LONG_VALUE_CHARS && !endsLine(text, start + sample.length)) continue;
    if (link.alone !== "name and value" || startsLine(text, name.start)) return { start, end: value.end() };
  }
  return undefined;
}
