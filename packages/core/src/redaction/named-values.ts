// Finds each name of a secret once, and then looks at what joins it to a value.
import { assignedSecret } from "./assignments.ts";
import { LINE_BREAK, linesFrom } from "./lines.ts";
import { linkedSecret } from "./links.ts";
import { classifyName, kindOf, type Name, SECRET_WORD } from "./secret-names.ts";
import { isPlaceholder, isSecretValue } from "./secret-values.ts";
import { endOfMatch, scan, type SecretSpan } from "./spans.ts";

const ANY_SECRET_WORD = new RegExp(SECRET_WORD.source, "gi");
const REST_OF_NAME = /(?:[\w.-]*\w)?/y;
/** The `n` of an escaped line break is no part of the name. "API key" is a name too. */
const NAME_BEFORE = /(?<=([A-Za-z]{2,20} (?:[Kk]ey|[Pp]hrase)|(?:(?<!\\)[\w.-]|[^\Wnrt]){1,80}))/y;

export function findNamedValues(text: string, spans: SecretSpan[]): void {
  scan(ANY_SECRET_WORD, text, ({ 0: word, index }) => {
    const end = endOfMatch(REST_OF_NAME, text, index + word.length);
    NAME_BEFORE.lastIndex = end;
    const found = NAME_BEFORE.exec(text)?.[1] ?? "";
    const secretClass = classifyName(found);
    if (!secretClass || text.endsWith("[REDACTED:", end - found.length)) return end;
    const name = { text: found, start: end - found.length, end, secretClass };
    const blockEnd = addBlock(text, spans, name);
    if (blockEnd) return blockEnd;
    const secret = assignedSecret(text, name) ?? linkedSecret(text, name);
    if (secret) spans.push({ ...secret, kind: kindOf(secretClass) });
    return secret?.end ?? end;
  });
}

const BLOCK_SIGN = new RegExp(String.raw`: +(?:!!?\w{1,16} )?[|>][+-]? *${LINE_BREAK}`, "y");

/** YAML's `password: |`, whose value is all the lines that are indented below it. Returns where they end. */
function addBlock(text: string, spans: SecretSpan[], { end: nameEnd, secretClass }: Name): number | undefined {
  const blockStart = endOfMatch(BLOCK_SIGN, text, nameEnd);
  if (blockStart === nameEnd) return undefined;
  let depth: number | undefined;
  let end: number | undefined;
  for (const { start, content } of linesFrom(text, blockStart)) {
    const value = content.trim();
    const indent = content.indexOf(value);
    depth ??= Math.max(indent, 1);
    // A key's own rule takes its block whole, and a file's content is searched like any other text.
    if (indent < depth || value.startsWith("-----") || /[=:] |^[{[](?!REDACTED)/.test(value)) break;
    const isSecret = end === undefined ? isSecretValue(secretClass, "quoted", value) : !isPlaceholder(value);
    if (!isSecret && !value.startsWith("[REDACTED:")) break;
    end = start + indent + value.length;
    if (isSecret) spans.push({ start: start + indent, end, kind: kindOf(secretClass) });
  }
  return end;
}
