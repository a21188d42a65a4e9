// Secrets that are known by the syntax around them, with no name of their own.
import { isSecretValue, type Notation } from "./secret-values.ts";
import { QUOTE, scan, type SecretSpan } from "./spans.ts";
import { valueAt } from "./value-extent.ts";

const ARGUMENT = String.raw`(?:${QUOTE}[^"'\\\n]{0,200}${QUOTE}|[\w.]{1,64}), ?`;

/** Each `lead` is all that comes before the value. */
const PHRASES: { lead: string; notation: Notation }[] = [
  { lead: String.raw`identified (?:with \w{1,32} )?by (?=\\{0,7}["'])`, notation: "quoted" },
  { lead: "identified by ", notation: "mention" },
  { lead: `ConvertTo-SecureString (?:-String )?(?=${QUOTE})`, notation: "quoted" },
  // A user and a password, as libraries take them.
  {
    lead: String.raw`(?:auth ?[=:] ?[([]|(?:basic|digest|ntlm)_?auth\w{0,12}\() ?${ARGUMENT}(?=${QUOTE})`,
    notation: "quoted",
  },
  {
    lead: String.raw`(?:credentials?|\.login|\.auth|authenticat(?:e|ion))\( ?${ARGUMENT}(?=${QUOTE})`,
    notation: "mention",
  },
  {
    lead: String.raw`(?:getConnection|PlainAuth|mysqli(?:_connect)?|new PDO)\( ?(?:${ARGUMENT}){2}(?=${QUOTE})`,
    notation: "mention",
  },
  { lead: "(?:密码|密碼|口令|密钥|令牌|パスワード)(?:[是为為は][:：]?|[:：]) ?", notation: "mention" },
];

/** Each phrase holds one of these, or else the name of a secret. */
export const PHRASE_WORD: RegExp =
  /identified|SecureString|\.login\(|getConnection|mysqli|PDO\(|密码|密碼|口令|密钥|令牌|パスワード/i;

const ANY_LEAD = new RegExp(PHRASES.map(({ lead }) => `(${lead})`).join("|"), "gi");

export function findPhrases(text: string, spans: SecretSpan[]): void {
  scan(ANY_LEAD, text, (match) => {
    const phrase = PHRASES.find((_, index) => match[index + 1] !== undefined);
    const value = valueAt(text, match.index + match[0].length, "prose");
    if (!phrase || !isSecretValue("password", phrase.notation, value.sample)) return undefined;
    const end = value.end();
    spans.push({ start: value.start, end, kind: "password" });
    return end;
  });
}
