// Files and listings in which a secret is known by its place.
import { GAP, LINE_BREAK, linesFrom, startsLine } from "./lines.ts";
import { isPlaceholder } from "./secret-values.ts";
import { endOfMatch, QUOTE, scan, type SecretSpan } from "./spans.ts";
import { valueAt } from "./value-extent.ts";

/** `host:port:database:user:` in .pgpass. An IPv6 address looks much the same, and so does grep's output. */
const PGPASS = String.raw`:(?:\*|\d{4,5}):(?:\*|[A-Za-z_][\w.-]{0,62}):(?:\*|[A-Za-z_][\w.@-]{0,62}):(?![\da-f]{0,4}:)`;
/** `user:` before a hash in /etc/shadow or .htpasswd. */
const PASSWORD_HASH = String.raw`:(?=\$(?:[156y]|2[aby]|apr1)\$[\w./$=,]{20})`;
/** The private parts of a JSON Web Key. */
const JWK_PART = String.raw`"(?:[dpqk]|d[pq]|qi)\\{0,7}": ?\\{0,7}"(?=[\w-]{42})`;

/** What each of these records holds. */
export const RECORD_SIGN: RegExp = new RegExp(`(${PGPASS})|(${PASSWORD_HASH})|${JWK_PART}`);
const ANY_RECORD = new RegExp(RECORD_SIGN.source, "g");
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|rb|c|h|cpp|css|html|json|ya?ml|md|txt|log)$/;
const HASH = /[\w./$=,]*/y;
const BASE64_URL = /[\w-]*/y;

export function findRecords(text: string, spans: SecretSpan[]): void {
  scan(ANY_RECORD, text, ({ 0: lead, 1: pgpass, 2: hash, index }) => {
    const start = index + lead.length;
    let end = endOfMatch(hash ? HASH : BASE64_URL, text, start);
    if (pgpass) {
      const value = valueAt(text, start, "shell");
      if (value.quote || isPlaceholder(value.sample) || SOURCE_FILE.test(text.slice(Math.max(0, index - 5), index))) {
        return end;
      }
      end = value.end();
    }
    spans.push({ start, end, kind: pgpass || hash ? "password" : "private-key" });
    return end;
  });
}

const AWS_KEY_ID = /A[KS]IA[A-Z\d]{16}|\[REDACTED:aws-key\]/g;
const AWS_SECRET = /(?:(?<![\w+/\\])|(?<=\\[nt]))[A-Za-z\d+/]{40}(?![\w+/=])/;
const NEAR_CHARS = 200;

/** An AWS secret has no prefix, but whatever prints one prints its key's id just before. */
export function findAwsSecrets(text: string, spans: SecretSpan[]): void {
  scan(AWS_KEY_ID, text, ({ 0: id, index }) => {
    const from = index + id.length;
    const [near = ""] = text.slice(from, from + NEAR_CHARS).split(/\n\r?\n/, 1);
    const secret = AWS_SECRET.exec(near);
    if (secret && /[a-z]/.test(secret[0]) && /[A-Z]/.test(secret[0]) && !/\/[a-z]{3,}\//.test(secret[0])) {
      spans.push({ start: from + secret.index, end: from + secret.index + secret[0].length, kind: "secret" });
    }
    return undefined;
  });
}

/** What opens the values of a Kubernetes Secret, in YAML or JSON. */
export const DATA_BLOCK: RegExp = new RegExp(String.raw`(stringData|data)${QUOTE}?:(?: \{)? ?${LINE_BREAK}`);
const ANY_DATA_BLOCK = new RegExp(DATA_BLOCK.source, "g");
const ENTRY = new RegExp(String.raw`^(\s+)${QUOTE}?[\w.-]+${QUOTE}?:${GAP}`);

/** `kubectl` prints `kind: Secret` only after the data, so an entry is known by being base64 of text. */
export function findSecretData(text: string, spans: SecretSpan[]): void {
  scan(ANY_DATA_BLOCK, text, ({ 0: lead, 1: field, index }) => {
    if (!startsLine(text, index) && text[index - 1] !== '"') return undefined;
    let depth: number | undefined;
    let end: number | undefined;
    for (const line of linesFrom(text, index + lead.length)) {
      const [entry, indent = ""] = ENTRY.exec(line.content) ?? [];
      depth ??= indent.length;
      if (!entry || indent.length !== depth) break;
      const value = valueAt(text, line.start + entry.length, "shell");
      const isSecret = field === "data" ? isEncoded(value.sample) : /^[^|>]/.test(value.sample);
      if (isSecret && !isPlaceholder(value.sample))
        spans.push({ start: value.start, end: value.end(), kind: "secret" });
      end = line.start;
    }
    return end;
  });
}

function isEncoded(sample: string): boolean {
  if (sample.length % 4 !== 0 || !/^[A-Za-z\d+/]{6,}={0,2}$/.test(sample)) return false;
  return sample.endsWith("=") || /^[ -~\r\n\t]+$/.test(atob(sample));
}
