// Where a value starts and ends. A password may hold any character, so punctuation ends it only where the text around
// it says so.
import { endsLine } from "./lines.ts";
import { SAMPLE_CHARS } from "./secret-values.ts";
import { endOfMatch } from "./spans.ts";

/** What ends a value that has no quotation marks, besides white space. */
export type Syntax = "shell" | "code" | "prose" | "markup" | "encoded";

export interface Value {
  start: number;
  /** Its opening quotation mark, as it is written, or nothing. */
  quote: string;
  /** Its beginning, which is enough to judge it. */
  sample: string;
  /** Reads all of it, so call this only for a secret. */
  end(): number;
}

const OPENING_QUOTE = /(\\{0,7}["'`])(?:\1\1)?/y;
const MAX_QUOTED_CHARS = 8192;
const WINDOW_CHARS = 2 ** 18;

/** A run of characters other than `stops`, in which one of those may stand a few times if it matches `inner`. */
function run(stops: string, inner: string): RegExp {
  const plain = String.raw`[^\s"'\x60\\${stops}]`;
  const quoteOrBackslash = String.raw`['"\x60](?=[A-Za-z\d]{2})|\\(?![nrtu"'\\/\s]|$)`;
  return new RegExp(`(?:(?:&(?=[^\\s=]{0,40}\\d))?${plain}+(?:(?:${quoteOrBackslash}${inner})${plain}*){0,16})?`, "y");
}

/** `&`, `,` and `;` go on to another pair or a call, or are followed by nothing. A closing bracket is followed by no word. */
const INNER_PUNCTUATION = String.raw`|[&,;](?![\w .-]{1,40}[=:(]|amp;)(?=[\w!@#$%^*+?~-])|[)}\]](?=[\w!@#$%^*+~-])`;

const UNQUOTED: Record<Syntax, RegExp> = {
  shell: run("", ""),
  code: run(String.raw`&,;)}\]`, INNER_PUNCTUATION),
  prose: run(String.raw`&,;)}\]<\u2000-\uffff`, INNER_PUNCTUATION),
  encoded: /[\w.~+/=-]*/y,
  markup: /[^<\r\n\\\]]*/y,
};

export function valueAt(text: string, at: number, syntax: Syntax): Value {
  const start = syntax === "markup" ? at : endOfMatch(OPENING_QUOTE, text, at);
  const quote = text.slice(at, start);
  const endIn = (source: string, from: number) => {
    if (quote) return quotedEnd(source, from, quote);
    const end = unquotedEnd(syntax, source, from);
    return syntax === "prose" && end > from && ".:".includes(source.charAt(end - 1)) ? end - 1 : end;
  };
  const ahead = text.slice(start, start + SAMPLE_CHARS * 2);
  return { start, quote, sample: ahead.slice(0, endIn(ahead, 0)), end: () => endIn(text, start) };
}

/** A window at a time: V8 does not always optimise these patterns, and then their stack grows with the match. */
function unquotedEnd(syntax: Syntax, text: string, start: number): number {
  for (let from = start; ; from += WINDOW_CHARS) {
    const length = endOfMatch(UNQUOTED[syntax], text.slice(from, from + WINDOW_CHARS), 0);
    if (length < WINDOW_CHARS) return from + length;
  }
}

function quotedEnd(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + MAX_QUOTED_CHARS);
  for (let at = start; at < limit; at++) {
    if (text[at] === "\n" || text[at] === "\r") return at;
    if (at === start && text.startsWith("\\n", at)) return at;
    // SQL and YAML double a quotation mark that belongs to the text.
    if (at > start && quote === "'" && text.startsWith("''", at)) at++;
    else if (text[at] === quote[0] && text.startsWith(quote, at) && text[at - 1] !== "\\") return at;
  }
  return unquotedEnd("shell", text, limit);
}

const MORE_WORDS = /(?: [\w!@%^*+?.~-]{1,64}){1,23}/y;
/** These show a description of a password, or the command that a variable is set for. */
const NO_PASSPHRASE =
  /(?:^| )(?:-|\.|[A-Z]?[a-z]+\.$|(?:the|an?|to|of|for|is|are|be|or|if|as|at|in|on|not|and|with|must|from|your|str|string|password|required|optional|psql|pg_\w+|mysql\w*|sshpass|np[mx]|pnpm|yarn|bun|node|python3?|pytest|go|cargo|make|docker|bash|sh|sudo|java|mvn|rails|bundle|php)(?: |$))/i;

/** Where a passphrase of several words ends, if the rest of the line after its first word is one. */
export function passphraseEnd(text: string, { sample, start }: Value): number | undefined {
  const firstEnd = start + sample.length;
  const end = endOfMatch(MORE_WORDS, text, firstEnd);
  return end > firstEnd && endsLine(text, end) && !NO_PASSPHRASE.test(text.slice(start, end)) ? end : undefined;
}
