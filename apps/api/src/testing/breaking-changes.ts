// Finds the changes to an OpenAPI document that would break a client written against the earlier one.
import { fieldsOf, type JsonSchema } from "../http/json-schema.ts";
import type { OpenApiDocument, OpenApiOperation } from "../http/openapi.ts";

export function breakingChanges(
  before: Pick<OpenApiDocument, "paths">,
  after: Pick<OpenApiDocument, "paths">,
): string[] {
  return Object.entries(before.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, was]) => {
      const place = `${method.toUpperCase()} ${path}`;
      const now = after.paths[path]?.[method];
      if (!now) return [`${place} is gone`];
      return [
        ...compare("request", parametersOf(was), parametersOf(now), `${place} parameters`),
        ...compare("request", jsonOf(was.requestBody), jsonOf(now.requestBody), `${place} body`),
        ...compare("reply", jsonOf(was.responses[200]), jsonOf(now.responses[200]), `${place} reply`),
      ];
    }),
  );
}

function parametersOf({ parameters = [] }: OpenApiOperation): JsonSchema {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

function jsonOf(message: Partial<OpenApiOperation["requestBody"]>): JsonSchema {
  return message?.content?.["application/json"]?.schema ?? {};
}

type Side = "request" | "reply";

/** A request may only come to allow more. A reply may gain fields and enum values, and must keep all that it had. */
function compare(side: Side, was: JsonSchema, now: JsonSchema, place: string): string[] {
  const [earlier, later] = [variantsOf(was), variantsOf(now)];
  if (earlier.length === 1 && later.length === 1) return compareVariant(side, earlier[0]!, later[0]!, place);
  const fits = (one: JsonSchema, other: JsonSchema) => compare(side, one, other, place).length === 0;
  const kept =
    side === "request"
      ? earlier.every((one) => later.some((other) => fits(one, other)))
      : later.every((other) => earlier.some((one) => fits(one, other)));
  return kept ? [] : [`${place} has changed its possible forms`];
}

function variantsOf(schema: JsonSchema): JsonSchema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return schema.anyOf ?? schema.oneOf ?? [schema];
}

function compareVariant(side: Side, was: JsonSchema, now: JsonSchema, place: string): string[] {
  const [narrower, wider] = side === "request" ? [was, now] : [now, was];
  if (wider.type !== undefined && wider.type !== narrower.type) return [`${place} has another type`];

  const fields = new Map(fieldsOf(now));
  const unpromised = (wider.required ?? []).filter((name) => !narrower.required?.includes(name));
  return [
    ...(side === "request" && acceptsLess(was, now) ? [`${place} accepts less`] : []),
    ...unpromised.map((name) => `${place}.${name} is ${side === "request" ? "now required" : "no longer certain"}`),
    ...fieldsOf(was).flatMap(([name, field]) => {
      const kept = fields.get(name);
      return kept ? compare(side, field, kept, `${place}.${name}`) : [`${place}.${name} is gone`];
    }),
    ...(was.items ? compare(side, was.items as JsonSchema, (now.items ?? {}) as JsonSchema, `${place}[]`) : []),
  ];
}

function acceptsLess(was: JsonSchema, now: JsonSchema): boolean {
  const valuesOf = (schema: JsonSchema) => schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  const allowed = valuesOf(now);
  return (
    (allowed !== undefined && !valuesOf(was)?.every((value) => allowed.includes(value))) ||
    (now.pattern !== undefined && now.pattern !== was.pattern) ||
    (["maximum", "maxLength", "maxItems"] as const).some((key) => (now[key] ?? Infinity) < (was[key] ?? Infinity)) ||
    (["minimum", "minLength", "minItems"] as const).some((key) => (now[key] ?? -Infinity) > (was[key] ?? -Infinity))
  );
}
