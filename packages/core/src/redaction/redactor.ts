import { findCommandPasswords, mayHoldCommand } from "./command-lines.ts";
import { findAuthorizations, findCookies, findUrlPasswords } from "./http-credentials.ts";
import { redactJson } from "./json-values.ts";
import { findNamedValues } from "./named-values.ts";
import { findPhrases, PHRASE_WORD } from "./phrases.ts";
import { findEncodedKeys, findPrivateKeys } from "./private-keys.ts";
import { findJwts, findProviderTokens, hasLongRun } from "./provider-tokens.ts";
import { findAwsSecrets, findRecords, findSecretData } from "./records.ts";
import { SECRET_WORD } from "./secret-names.ts";
import { replaceSpans, type Rule, type SecretSpan, spansFrom } from "./spans.ts";
import { createStream, NOTHING_RELEASED, type RedactionStream, type Released } from "./stream.ts";
import { findColumns, findInsertedValues } from "./tables.ts";
import { findBehindCodes, TERMINAL_CODE } from "./terminal-codes.ts";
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
  secretsIn(text: string): SecretSpan[];
  stream(): RedactionStream;
}

const CREDENTIAL_WORD = new RegExp(`${SECRET_WORD.source}|${PHRASE_WORD.source}|bearer|cookie`, "i");

/** Each group runs only where a quick look says that it could find something. The earlier rule names a secret. */
const BUILT_IN_RULES: { applies(text: string): boolean; rules: Rule[] }[] = [
  { applies: (text) => text.includes("-----BEGIN"), rules: [findPrivateKeys] },
  { applies: hasLongRun, rules: [findProviderTokens, findJwts, findEncodedKeys] },
  { applies: (text) => text.includes("IA") || text.includes(":aws-key]"), rules: [findAwsSecrets] },
  { applies: (text) => text.includes(":"), rules: [findUrlPasswords, findRecords, findSecretData] },
  {
    applies: (text) => CREDENTIAL_WORD.test(text),
    rules: [findAuthorizations, findCookies, findNamedValues, findPhrases, findColumns, findInsertedValues],
  },
  { applies: mayHoldCommand, rules: [findCommandPasswords] },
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

  function applyRules(text: string): SecretSpan[] {
    const spans: SecretSpan[] = [];
    for (const group of BUILT_IN_RULES) {
      if (group.applies(text)) for (const rule of group.rules) rule(text, spans);
    }
    userRule?.(text, spans);
    return spans;
  }

  function findSecrets(text: string): SecretSpan[] {
    if (!text.includes("[") || !TERMINAL_CODE.test(text)) return applyRules(text);
    const spans = findBehindCodes(text, applyRules);
    // A colour may be all that sets a token apart from the word before it.
    findProviderTokens(text, spans);
    return spans;
  }

  function redactAfter(original: string, released: Released): string {
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const before = pass === 0 ? released.original : released.redacted;
      const spans = spansFrom(findSecrets(before + text), before.length);
      if (spans.length === 0) break;
      text = replaceSpans(text, spans);
    }
    return text;
  }

  const redact = (text: string): string => redactAfter(text, NOTHING_RELEASED);
  return {
    text: redact,
    value: <Json>(json: Json) => redactJson(json, redact) as Json,
    findsSecret: (text) => findSecrets(text).length > 0,
    secretsIn: findSecrets,
    stream: () => createStream(redactAfter, { wholeLines: userRule !== null }),
  };
}
