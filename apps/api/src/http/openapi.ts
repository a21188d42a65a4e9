import { ERROR_CODES } from "@agent-continuity/core/errors";
import { VERSION } from "@agent-continuity/home/installation";
import * as z from "zod";
import { fieldsOf, type JsonSchema, jsonSchemaOf } from "./json-schema.ts";
import { layoutOf, type Route, type Streamed } from "./route.ts";

type Content = Record<string, { schema?: JsonSchema }>;

export interface OpenApiOperation {
  operationId: string;
  summary: string;
  description?: string;
  security?: [];
  parameters?: { name: string; in: "path" | "query"; required: boolean; schema: JsonSchema }[];
  requestBody?: { description?: string; content: Content };
  responses: { 200: { description: string; content?: Content }; default?: { $ref: string } };
}

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string };
  security: Record<string, []>[];
  paths: Record<string, Record<string, OpenApiOperation>>;
  components: object;
}

/** The routes that need no token. None of them holds anything from a session. */
const OPEN_PATHS = {
  "/healthz": "The process is alive",
  "/readyz": "The database answers",
  "/metrics": "Metrics in the Prometheus text format",
  "/openapi.json": "This document",
};

const errorBody = z.object({
  error: z.object({ code: z.enum(ERROR_CODES), message: z.string(), hint: z.string().nullable() }),
});

export function openApiDocument(routes: readonly Route[]): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const route of routes) {
    const { method, path } = layoutOf(route);
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeRoute(route) };
  }
  for (const [path, summary] of Object.entries(OPEN_PATHS)) {
    const operationId = path.replace(/^\/(\w+).*/, "$1");
    paths[path] = { get: { operationId, summary, security: [], responses: { 200: { description: summary } } } };
  }
  return {
    openapi: "3.1.0",
    info: { title: "agent-continuity", version: VERSION, description: "Record coding agents' work, and resume it." },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Failure: { description: "A refusal or a failure", content: json(jsonSchemaOf(errorBody, "output")) },
      },
    },
  };
}

function describeRoute(route: Route): OpenApiOperation {
  const { pathFields, otherFieldsIn } = layoutOf(route);
  const input = jsonSchemaOf(route.input, "input");
  const parameters = fieldsOf(input)
    .filter(([name]) => otherFieldsIn === "query" || pathFields.includes(name))
    .map(([name, schema]) => ({
      name,
      in: pathFields.includes(name) ? ("path" as const) : ("query" as const),
      required: input.required?.includes(name) ?? false,
      schema,
    }));
  const success =
    "mediaType" in route.output
      ? streamed(route.output)
      : { description: "Done", content: json(jsonSchemaOf(route.output, "output")) };
  return {
    operationId: route.name,
    summary: route.summary,
    description: `Needs the ${route.role} role or a higher one.`,
    parameters,
    ...(otherFieldsIn === "body" && { requestBody: { content: json(without(pathFields, input)) } }),
    ...(route.upload && { requestBody: streamed(route.upload) }),
    responses: { 200: success, default: { $ref: "#/components/responses/Failure" } },
  };
}

function without(names: string[], schema: JsonSchema): JsonSchema {
  return {
    ...schema,
    properties: Object.fromEntries(fieldsOf(schema).filter(([name]) => !names.includes(name))),
    required: schema.required?.filter((name) => !names.includes(name)) ?? [],
  };
}

function json(schema: JsonSchema): Content {
  return { "application/json": { schema } };
}

function streamed({ mediaType, description }: Streamed): { description: string; content: Content } {
  return { description, content: { [mediaType]: {} } };
}
