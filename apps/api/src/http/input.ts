// Gathers a route's flat input from the path, the query and the body, and says in plain words what is wrong with it.
import { ContinuityError } from "@agent-continuity/core/errors";
import type * as z from "zod";
import { fieldsOf, type JsonSchema, jsonSchemaOf } from "./json-schema.ts";
import { layoutOf, type Route } from "./route.ts";

type Fields = Record<string, unknown>;
export type InputReader = (request: { params: unknown; query: unknown; body: unknown }) => Fields;

const MAX_PROBLEMS_SHOWN = 3;

export function inputReader(route: Route): InputReader {
  const { otherFieldsIn } = layoutOf(route);
  let schemas: Map<string, JsonSchema> | undefined;

  return ({ params, query, body }) => {
    schemas ??= new Map(fieldsOf(jsonSchemaOf(route.input, "input")));
    const given = otherFieldsIn === "body" ? fromBody(body ?? {}, schemas) : fromQuery(query as Fields, schemas);
    const fields = { ...given, ...(params as Fields) };
    const result = route.input.safeParse(fields);
    if (result.success) return result.data;
    throw refusal(route.input.safeParse(fields, { error: describeIssue }).error?.issues ?? []);
  };
}

function fromBody(body: unknown, schemas: Map<string, JsonSchema>): Fields {
  if (typeof body !== "object" || Array.isArray(body)) {
    throw new ContinuityError("invalid_input", "The request's body must be a JSON object.");
  }
  for (const [name, value] of Object.entries(body as Fields)) {
    const maxItems = schemas.get(name)?.maxItems ?? Infinity;
    // One item too many is enough to be refused. Validating millions first would hold up every other caller.
    if (Array.isArray(value) && value.length > maxItems) value.length = maxItems + 1;
  }
  return body as Fields;
}

function fromQuery(query: Fields, schemas: Map<string, JsonSchema>): Fields {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  return Object.fromEntries(given.map(([name, value]) => [name, fromText(value, schemas.get(name)?.type)]));
}

/** Text that is not of the type is left as it is, for validation to refuse. */
function fromText(value: unknown, type: JsonSchema["type"]): unknown {
  if (typeof value !== "string") return value;
  if (type === "array") return [value];
  if (type === "boolean" && /^(?:true|false|1|0)$/.test(value)) return value === "true" || value === "1";
  if ((type === "integer" || type === "number") && /^-?\d+(?:\.\d+)?$/.test(value)) return Number(value);
  return value;
}

const UNITS: Record<string, string> = { string: " characters", array: " items" };
const TYPE_NAMES: Record<string, string> = { int: "a whole number", array: "an array", object: "an object" };

/** The rest of a sentence that starts with the field's name. A schema's own wording comes first. */
function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is missing"
        : `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "too_big":
      return `is over the limit of ${issue.maximum}${UNITS[issue.origin] ?? ""}`;
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1) return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${UNITS[issue.origin] ?? ""}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(", ")}` : "is not valid";
    case "invalid_format":
      return issue.format === "datetime" ? "must be a time such as 2025-01-31T09:30:00Z" : "is not in the right form";
    case "unrecognized_keys":
      return `has no field named ${JSON.stringify(issue.keys[0]?.slice(0, 60))}`;
    default:
      return "is not valid";
  }
}

function refusal(issues: z.core.$ZodIssue[]): ContinuityError {
  // A number out of range is a wrong value, not a request that is too large.
  const overLimit = issues.filter((issue) => issue.code === "too_big" && issue.origin in UNITS);
  const shown = (overLimit.length > 0 ? overLimit : issues).slice(0, MAX_PROBLEMS_SHOWN);
  const message = shown.map((issue) => `${fieldName(issue.path)} ${issue.message}.`).join(" ");
  return new ContinuityError(overLimit.length > 0 ? "limit_exceeded" : "invalid_input", message);
}

function fieldName(path: PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step).slice(0, 60)}`));
  return steps.join("").slice(1) || "The request";
}
