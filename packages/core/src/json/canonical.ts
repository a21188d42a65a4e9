import { ContinuityError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/**
 * The one form in which JSON is stored and hashed: RFC 8785, except that a lone surrogate is escaped, not refused.
 * As in `JSON.stringify`, a property that is `undefined` is left out.
 */
export function canonicalJson(value: unknown): string {
  return write(value, 0);
}

function write(value: unknown, depth: number): string {
  if (typeof value !== "object" || value === null) return writeScalar(value);
  if (depth > LIMITS.jsonDepth) {
    throw new ContinuityError("limit_exceeded", `JSON is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);
  }
  if (Array.isArray(value)) return `[${value.map((item) => write(item ?? null, depth + 1)).join(",")}]`;

  // Written key by key, because an object would put "2" before "10" whatever order it was given.
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const member: unknown = Reflect.get(value, key);
    if (member !== undefined) members += `${members && ","}${JSON.stringify(key)}:${write(member, depth + 1)}`;
  }
  return `{${members}}`;
}

function writeScalar(value: unknown): string {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  const what = typeof value === "number" ? String(value) : `a ${typeof value}`;
  throw new ContinuityError("invalid_input", `JSON cannot hold ${what}.`);
}
