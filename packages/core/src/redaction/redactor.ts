import { findAssignments } from "./assignments.ts";
import { findCommandPasswords, PROGRAM_WITH_PASSWORD } from "./command-lines.ts";
import { findAuthorizations, findCookies, findUrlPasswords } from "./http-credentials.ts";
import { redactJson } from "./json-values.ts";
import { findNamedValues, NAMING_WORD } from "./named-values.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findJwts, findProviderTokens, hasLongRun } from "./provider-tokens.ts";
import { SECRET_WORD } from "./secret-names.ts";
import { replaceSpans, type Rule, type Span } from "./spans.ts";
import { createStream, type RedactionStream } from "./stream.ts";
import { userPatternRule } from "./user-patterns.ts";

export interface RedactionSettings {
  enabled?: boolean | undefined;
  /** The user's own regular expressions. Check them with `assertSafePattern` where they are set. */
  patterns?: readonly string[] | undefined;
}

export interface Redactor {
  /** Puts a marker such as `[REDACTED:github-token]` in place of each secret. A second call changes nothing. */
  text(text: string): string;
  /** The same for every string and key of a JSON value, and for the value of a key such as `password`. */
  value<Json>(json: Json): Json;
  findsSecret(text: string): boolean;
  /** Where each secret lies. */
  secretsIn(text: string): Span[];
  stream(): RedactionStream;
}

const CREDENTIAL_WORD = new RegExp(`${SECRET_WORD.source}|${NAMING_WORD.source}|bearer|cookie`, "i");

/** Each group runs only where a quick look says that it could find something. The earlier rule names a secret. */
const BUILT_IN_RULES: { applies(text: string): boolean; rules: Rule[] }[] = [
  { applies: (text) => text.includes("-----BEGIN"), rules: [findPrivateKeys] },
  { applies: hasLongRun, rules: [findProviderTokens, findJwts] },
  { applies: (text) => text.includes(":"), rules: [findUrlPasswords] },
  {
    applies: (text) => CREDENTIAL_WORD.test(text),
    rules: [findAuthorizations, findCookies, findAssignments, findNamedValues],
  },
  { applies: (text) => text.includes(" -") && PROGRAM_WITH_PASSWORD.test(text), rules: [findCommandPasswords] },
];

/** A marker can uncover a secret that was glued to the one it replaced, so the rules run until they find nothing. */
const MAX_PASSES = 8;

const DISABLED: Redactor = {
  text: (text) => text,
  value: (json) => json,
  findsSecret: () => false,
  secretsIn: () => [],
  stream: () => ({ write: (chunk) => chunk, end: () => "" }),
};

export function createRedactor({ enabled = true, patterns = [] }: RedactionSettings = {}): Redactor {
  if (!enabled) return DISABLED;
  const userRule = patterns.length > 0 ? userPatternRule(patterns) : null;

  function findSecrets(text: string): Span[] {
    const spans: Span[] = [];
    for (const group of BUILT_IN_RULES) {
      if (group.applies(text)) for (const rule of group.rules) rule(text, spans);
    }
    userRule?.(text, spans);
    return spans;
  }

  function redact(original: string): string {
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const spans = findSecrets(text);
      if (spans.length === 0) break;
      text = replaceSpans(text, spans);
    }
    return text;
  }

  return {
    text: redact,
    value: <Json>(json: Json) => redactJson(json, redact) as Json,
    findsSecret: (text) => findSecrets(text).length > 0,
    secretsIn: findSecrets,
    stream: () => createStream(redact, { wholeLines: userRule !== null }),
  };
}
