// Credentials that announce themselves with a prefix.
import { endOfMatch, matchesAt, scan, type SecretSpan } from "./spans.ts";

interface TokenFormat {
  kind: string;
  /** The prefix and the shortest body. Its length is bounded, which keeps the scan linear. */
  head: RegExp;
  /** The prefix also turns up inside words or base64, so it counts only where a word starts and before random text. */
  ambiguous?: true;
  /** The rest of the token, when that is not letters, digits, `_` and `-`. */
  rest?: RegExp;
}

const PLAIN = /[\w-]*/y;
const DOTTED = /(?:[\w.-]*[\w-])?/y;
const BASE64 = /[\w+/=-]*/y;
const PATH = /[\w/-]*/y;

const FORMATS: TokenFormat[] = [
  { kind: "continuity-token", head: /act_[\da-f]{64}/ },
  { kind: "anthropic-key", head: /sk-ant-[a-z]{3,5}\d\d-[\w-]{16}/ },
  { kind: "openai-key", head: /sk-(?:proj|svcacct|admin)-[\w-]{32}/ },
  { kind: "api-key", head: /sk-[\w-]{20}/, ambiguous: true },
  { kind: "github-token", head: /gh[pousr]_[A-Za-z\d]{30}|github_pat_\w{30}/ },
  { kind: "gitlab-token", head: /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20}/, rest: DOTTED },
  { kind: "aws-key", head: /A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])/, ambiguous: true },
  { kind: "google-key", head: /AIza[\w-]{30}|GOCSPX-[\w-]{20}/, ambiguous: true },
  { kind: "google-token", head: /ya29\.[\w.-]{20}/, rest: DOTTED },
  { kind: "slack-token", head: /(?:xox[abeoprs]|xapp)-\d[\w-]{10}/ },
  { kind: "webhook", head: /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20}/, rest: PATH },
  { kind: "webhook", head: /discord(?:app)?\.com\/api\/webhooks\/\d{10,24}\/[\w-]{20}/ },
  { kind: "stripe-key", head: /[sr]k_(?:live|test)_[A-Za-z\d]{16}|whsec_[A-Za-z\d]{24}/, ambiguous: true },
  { kind: "npm-token", head: /npm_[A-Za-z\d]{30}/ },
  { kind: "pypi-token", head: /pypi-Ag[\w-]{30}/ },
  { kind: "huggingface-token", head: /hf_[A-Za-z\d]{30}/, ambiguous: true },
  { kind: "sendgrid-key", head: /SG\.[\w-]{16,32}\.[\w-]{16}/ },
  { kind: "telegram-token", head: /:AA(?<=\d{8}:AA)[\w-]{32}/ },
  { kind: "vault-token", head: /hv[sbr]\.[\w-]{24}/, ambiguous: true },
  { kind: "age-key", head: /AGE-SECRET-KEY-1[A-Z\d]{40}/ },
  { kind: "onepassword-token", head: /ops_eyJ[\w+/]{40}/, rest: BASE64 },
  { kind: "api-key", head: /(?:gsk_|xai-|pplx-|r8_|ntn_|sbp_|glsa_)[A-Za-z\d]{32}/, ambiguous: true },
  { kind: "api-key", head: /(?:shp(?:at|ca|pa|ss)_|do[opr]_v1_|lin_api_|dapi)[A-Za-z\d]{32}/, ambiguous: true },
  { kind: "api-key", head: /(?:dckr_pat_|sb_secret_|figd_|ATATT3|PMAK-|tskey-)[\w-]{24}/, ambiguous: true },
  { kind: "api-key", head: /(?:nvapi-|tvly-|pcsk_|lsv2_[ps][tk]_|HRKU-|nfp_|bkua_|CCIPAT_)[\w-]{28}/, ambiguous: true },
  {
    kind: "api-key",
    head: /(?:sq0(?:atp|csp)-|pscale_(?:tkn|pw)_|rubygems_|NRAK-|xkeysib-)[\w-]{22}/,
    ambiguous: true,
  },
  { kind: "api-key", head: /(?:key-|SK|pul-|sntryu_)[\da-f]{32}|re_[A-Za-z\d]{8}_[A-Za-z\d]{24}/, ambiguous: true },
  { kind: "api-key", head: /dp\.(?:pt|st|sa|ct)\.[\w.-]{32}|\.atlasv1\.[\w-]{32}/, rest: DOTTED },
  { kind: "api-key", head: /(?:sntrys_|glc_)eyJ[\w+/]{32}|fm2_lJP[\w+/]{32}/, rest: BASE64 },
  { kind: "aws-key", head: /(?:IQoJb3JpZ2lu|FwoGZXIvYXdz)[\w+/]{32}/, rest: BASE64 },
  { kind: "google-token", head: /1\/\/0[\w-]{40}/, ambiguous: true },
  { kind: "webhook", head: /webhook\.office\.com\/webhookb2\/[\w-]{20}/, rest: /[\w/@-]*/y },
];

const ANY_HEAD = new RegExp(FORMATS.map(({ head }) => `(${head.source})`).join("|"), "g");

/** A word also starts after an escape that ends in a letter or digit: `\n`, `\u0022`, `%3D` or a terminal colour. */
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2}|\[[\d;]{0,12}m)/y;
/** Words joined by dashes or underscores, such as a CSS class or a function's name. */
const SLUG = /^(?:(?:[a-z]{1,15}\d{0,2}|\d{1,4})[_-]){2,}[a-z]{0,15}\d{0,4}$/;
const SLUG_SAMPLE_CHARS = 80;

const SHORTEST_RUN = 16;
const IS_TOKEN_CHARACTER = Array.from({ length: 128 }, (_, code) => /[\w-]/.test(String.fromCharCode(code)));

/** Where the next long unbroken run starts, or -1. Looking for one backwards skips most of a text without reading it. */
function nextLongRun(text: string, from: number): number {
  for (let start = from; start + SHORTEST_RUN <= text.length;) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && IS_TOKEN_CHARACTER[text.charCodeAt(at)]) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

/** Every token and JWT has one. */
export function hasLongRun(text: string): boolean {
  return nextLongRun(text, 0) >= 0;
}

/** No head starts further than this before its run, or ends further after it. */
const HEAD_REACH = 56;
const NEAR_RUN_HEAD = new RegExp(FORMATS.map(({ head }) => head.source).join("|"));

/** The pattern of all heads is slow, so it is first tried only around long runs. */
function hasHead(text: string): boolean {
  for (let run = nextLongRun(text, 0); run >= 0;) {
    const start = Math.max(0, run - HEAD_REACH);
    let end = run;
    while (run >= 0 && run - HEAD_REACH <= end + HEAD_REACH) {
      end = endOfMatch(PLAIN, text, run);
      run = nextLongRun(text, end);
    }
    if (NEAR_RUN_HEAD.test(text.slice(start, end + HEAD_REACH))) return true;
  }
  return false;
}

export function findProviderTokens(text: string, spans: SecretSpan[]): void {
  if (!hasHead(text)) return;
  scan(ANY_HEAD, text, (match) => {
    const format = FORMATS.find((_, index) => match[index + 1] !== undefined);
    if (!format || (format.ambiguous && !standsAlone(text, match.index))) return undefined;
    const end = endOfMatch(format.rest ?? PLAIN, text, match.index + match[0].length);
    spans.push({ start: match.index, end, kind: format.kind });
    return end;
  });
}

function standsAlone(text: string, start: number): boolean {
  if (!matchesAt(WORD_START, text, start)) return false;
  const sample = text.slice(start, start + SLUG_SAMPLE_CHARS);
  return !SLUG.test(sample.slice(0, endOfMatch(PLAIN, sample, 0)));
}

const JWT_START = /eyJ[\w-]{7}/g;
const JWT_CLAIMS_AND_SIGNATURE = /\.[\w-]{2}[\w-]*\.[\w-]*/y;

export function findJwts(text: string, spans: SecretSpan[]): void {
  scan(JWT_START, text, ({ index: start }) => {
    const headerEnd = endOfMatch(PLAIN, text, start);
    const end = endOfMatch(JWT_CLAIMS_AND_SIGNATURE, text, headerEnd);
    if (end > headerEnd) spans.push({ start, end, kind: "jwt" });
    return end;
  });
}
