import { ContinuityError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { CREDENTIAL_HEADER } from "./http-credentials.ts";
import { classifyName, kindOf } from "./secret-names.ts";
import { isSecretValue } from "./secret-values.ts";
import { marker } from "./spans.ts";

type RedactText = (text: string) => string;

const ENV_NAME = /^[A-Z][A-Z\d]*_[A-Z\d_]*$/;

/** Redacts the strings and keys of a JSON value. Whatever holds no secret is returned as it is, not copied. */
export function redactJson(value: unknown, redact: RedactText, name = "", depth = 0): unknown {
  if (typeof value === "string") return redactMember(name, value, redact);
  if (typeof value !== "object" || value === null) return value;
  if (depth > LIMITS.jsonDepth) {
    throw new ContinuityError("limit_exceeded", `JSON is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);
  }
  if (!Array.isArray(value)) return redactObject(value, redact, name, depth);
  const items = value.map((item, index) => redactJson(item, redact, flagBefore(value, index) ?? name, depth + 1));
  return items.every((item, index) => item === value[index]) ? value : items;
}

/** In a command's arguments, `["--password", "…"]` names its value as a key would. */
function flagBefore(items: unknown[], index: number): string | undefined {
  const previous = index > 0 ? items[index - 1] : undefined;
  return typeof previous === "string" && /^--?[a-z-]{2,40}$/.test(previous) ? previous : undefined;
}

function redactObject(object: object, redact: RedactText, name: string, depth: number): object {
  let changed = false;
  const members = Object.entries(object).map(([key, member]): [string, unknown] => {
    const redacted: [string, unknown] = [redact(key), redactJson(member, redact, nameOf(object, key, name), depth + 1)];
    changed ||= redacted[0] !== key || redacted[1] !== member;
    return redacted;
  });
  // `fromEntries` defines its keys, so `__proto__` stays data.
  return changed ? Object.fromEntries(withDistinctKeys(members)) : object;
}

/** In `{ "name": "DB_PASSWORD", "value": "…" }` the value's name stands beside it. Otherwise it is that of its object. */
function nameOf(object: object, key: string, objectName: string): string {
  if (!/^(?:Parameter)?value$/i.test(key)) return key;
  const beside: unknown = Object.entries(object).find(([other]) => /^(?:name|(?:Parameter)?key)$/i.test(other))?.[1];
  return typeof beside === "string" ? beside : objectName;
}

/** Two secret keys become the same marker; numbering the later one keeps both values. */
function withDistinctKeys(members: [string, unknown][]): Map<string, unknown> {
  const distinct = new Map<string, unknown>();
  for (const [key, member] of members) {
    let free = key;
    while (distinct.has(free)) free += `#${distinct.size + 1}`;
    distinct.set(free, member);
  }
  return distinct;
}

function redactMember(name: string, value: string, redact: RedactText): string {
  const redacted = redact(value);
  if (CREDENTIAL_HEADER.test(name)) return redactHeader(name, redacted, redact);
  const secretClass = classifyName(name);
  if (!secretClass || !isSecretValue(secretClass, ENV_NAME.test(name) ? "env" : "quoted", redacted)) return redacted;
  return marker(kindOf(secretClass));
}

function redactHeader(name: string, value: string, redact: RedactText): string {
  const lead = `${name}: `;
  const line = redact(lead + value);
  return line.startsWith(lead) ? line.slice(lead.length) : line;
}
