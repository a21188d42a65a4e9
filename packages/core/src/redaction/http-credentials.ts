// Credentials in URLs and in headers.
import { isPlaceholder, looksRandom, SAMPLE_CHARS } from "./secret-values.ts";
import { endOfMatch, QUOTE, scan, type SecretSpan } from "./spans.ts";

// The password runs to the last `@` before the path, since people often leave an `@` in it unescaped.
const URL_PASSWORD = /(:(?:\/\/|\\\/\\\/)[^\s:/?#"'`<>\\[]{0,256}:)([^\s/"`<>\\]{1,1024})@(?=[\w[$({])/g;
/** A slash may be left unescaped too. After a port, though, it starts the path. */
const URL_PASSWORD_WITH_SLASH =
  /(:\/\/[\w.%-]{0,64}:)(?!\d{1,5}[/?#,;)|]|[$<{%]|\[REDACTED)([^\s"`<>\\@]{4,128})@(?=[\w[])/g;
/** A database's URL has no `@` in its path, so its password may hold anything. */
const DATABASE_PASSWORD =
  /((?:postgres(?:ql)?|mysql|mariadb|mssql|mongodb|rediss?|amqps?)(?:\+\w{1,16})?:\/\/[\w.%-]{0,64}:)(?!\d{4,5}[/?,])((?:(?!:\/\/|"[,:}\]])[^\s\\]){1,256})@(?=[\w[/])/g;
const URL_TOKEN = /(:\/\/)([A-Za-z\d_-]{32,256})@(?=\w)/g;
const URL_SIGNATURE = /([?&](?:sig|Signature|X-Amz-Signature|X-Goog-Signature)=)([\w%+/=-]{20,1024})/g;
const URL_KEY =
  /([?&](?:key|code)=)(?=[^&\s]{0,40}\d)(?=[^&\s]{0,40}[A-Za-z])(?![a-z]{3,20}[_/-])([\w%+/=-]{20,1024})/g;
const MYSQL_DSN = /(\w:)(?!\/\/)([^\s:[\]"`]{1,128})@(?=(?:tcp|unix)\()/g;
const ORACLE_DSN = /(:(?:thin|oci8?):\w{1,64}\/)([^\s"`]{1,128})@/g;
/** A proxy's or a mail server's address, written without its scheme. */
const BARE_ADDRESS = /([A-Za-z]:)(?=[^\s@]{0,63}\d)([^\s:/@"'`<>\\[\]]{6,64})@(?=[\w.-]{1,100}:\d{2,5}\b)/g;

export function findUrlPasswords(text: string, spans: SecretSpan[]): void {
  const add = ({ 1: lead = "", 2: secret = "", index }: RegExpExecArray): undefined => {
    const start = index + lead.length;
    if (!isPlaceholder(secret)) spans.push({ start, end: start + secret.length, kind: "password" });
  };
  const hasUser = text.includes("@");
  if (hasUser) for (const pattern of [MYSQL_DSN, ORACLE_DSN, BARE_ADDRESS]) scan(pattern, text, add);
  if (!text.includes("://") && !text.includes(":\\/")) return;
  for (const pattern of [URL_SIGNATURE, URL_KEY]) scan(pattern, text, add);
  if (hasUser)
    for (const pattern of [DATABASE_PASSWORD, URL_PASSWORD, URL_PASSWORD_WITH_SLASH, URL_TOKEN])
      scan(pattern, text, add);
}

const SCHEME = "(?:bearer|basic|token|digest|negotiate|apikey|bot)";
const AUTHORIZATION = new RegExp(
  String.raw`authorization${QUOTE}?\]?[ \t]{0,8}[:=,][ \t]{0,8}${QUOTE}?(?:(${SCHEME} {1,8})|[a-z][\w-]{1,15} (?=[\w+/.-]{20}))?|bearer {1,8}`,
  "gi",
);
const CREDENTIAL = /[\w+/=~-]*(?:[.:|][\w+/=~.:|-]*[\w+/=~-])?/y;
const PROSE = /^(?:[A-Z]?[a-z]{1,14}|[A-Z_]+)$/;

/** As in `authorization = base64.decode(header)`. */
function isCall(sample: string): boolean {
  return /^[\w.]+\(/.test(sample);
}

export function findAuthorizations(text: string, spans: SecretSpan[]): void {
  scan(AUTHORIZATION, text, ({ 0: lead, 1: scheme, index }) => {
    const start = index + lead.length;
    const sample = text.slice(start, start + SAMPLE_CHARS);
    const value = sample.slice(0, endOfMatch(CREDENTIAL, sample, 0));
    const isSecret = scheme ? value.length >= 6 && !PROSE.test(value) : looksRandom(value) && !isCall(sample);
    if (!isSecret || isPlaceholder(value)) return undefined;
    const end = endOfMatch(CREDENTIAL, text, start);
    spans.push({ start, end, kind: "authorization" });
    return end;
  });
}

const COOKIE_HEADER = /cookie(?:(?:\\{0,7}["'])?:|(?<=--cookie)) {0,8}(?:\\{0,7}["'])?(?=[\w.-]{1,64}=)/gi;
const COOKIE_LIST = /[^\r\n"'`\\]*/y;
const COOKIE_VALUE = /=([^\s;[]{8}[^\s;]*)/g;

export function findCookies(text: string, spans: SecretSpan[]): void {
  scan(COOKIE_HEADER, text, ({ 0: lead, index }) => {
    const listStart = index + lead.length;
    const listEnd = endOfMatch(COOKIE_LIST, text, listStart);
    scan(COOKIE_VALUE, text.slice(listStart, listEnd), ({ 1: value = "", index: sign }) => {
      const start = listStart + sign + 1;
      const sample = value.slice(0, SAMPLE_CHARS);
      if (looksRandom(sample) && !isPlaceholder(sample))
        spans.push({ start, end: start + value.length, kind: "cookie" });
      return undefined;
    });
    return listEnd;
  });
}

/** Header names whose value is judged together with the name, when headers are given as a JSON object. */
export const CREDENTIAL_HEADER: RegExp = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i;
