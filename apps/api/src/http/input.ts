// Gathers a route's flat input from the path, the query and the body, and validates it.
import { recordedName } from "@agent-continuity/agents/agents";
import { ContinuityError } from "@agent-continuity/core/errors";
import { validated } from "@agent-continuity/core/wire/validate";
import { fieldsOf, type JsonSchema, jsonSchemaOf } from "./json-schema.ts";
import { layoutOf, type Route } from "./route.ts";

type Fields = Record<string, unknown>;
export type InputReader = (request: { params: unknown; query: unknown; body: unknown }) => Fields;

/** Validation describes every faulty value before it gives up, and a million descriptions would fill the heap. */
const MAX_CHECKED_VALUES = 100_000;

export function inputReader(route: Route): InputReader {
  const { otherFieldsIn } = layoutOf(route);
  let schemas: Map<string, JsonSchema> | undefined;

  return ({ params, query, body }) => {
    schemas ??= new Map(fieldsOf(jsonSchemaOf(route.input, "input")));
    const given = otherFieldsIn === "body" ? fromBody(body ?? {}, schemas) : fromQuery(query as Fields, schemas);
    // An alias holds the same lease as the agent's own name.
    if (typeof given.agent === "string") given.agent = recordedName(given.agent);
    try {
      return validated(route.input, Object.assign(given, params));
    } catch (refusal) {
      assertPathIds(route, params as Fields);
      throw refusal;
    }
  };
}

/** A path with something in an id's place that can be no id names nothing. */
function assertPathIds(route: Route, params: Fields): void {
  for (const [name, value] of Object.entries(params)) {
    const [issue] = route.input.shape[name]?.safeParse(value).error?.issues ?? [];
    if (issue && name.endsWith("_id"))
      throw new ContinuityError("not_found", `Nothing has this id: ${name} ${issue.message}.`);
  }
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
  if (checkedValues(body) > MAX_CHECKED_VALUES) {
    const message = `The request is over the limit of ${MAX_CHECKED_VALUES} JSON values outside tools' inputs.`;
    throw new ContinuityError("limit_exceeded", message);
  }
  return body as Fields;
}

/** A tool's `input` may be any JSON, so validation does not look inside it. */
function checkedValues(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + checkedValues(item), 1);
  let sum = 1;
  for (const name in value) sum += name === "input" ? 1 : checkedValues((value as Fields)[name]);
  return sum;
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
