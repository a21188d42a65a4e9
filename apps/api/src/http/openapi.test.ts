import { readFileSync } from "node:fs";
import { installedPath } from "@agent-continuity/home/installation";
import * as z from "zod";
import { allRoutes } from "../routes/all.ts";
import { breakingChanges } from "../testing/breaking-changes.ts";
import { openApiDocument } from "./openapi.ts";

test("the API breaks no client that was written against the published document", () => {
  const published = JSON.parse(readFileSync(installedPath("docs/openapi.json"), "utf8"));
  expect(breakingChanges(published, openApiDocument(allRoutes))).toEqual([]);
});

test("a flat input is described as the path's parameters and a body without them", () => {
  const append = openApiDocument(allRoutes).paths["/v1/sessions/{session_id}/runs/{run_id}/events"]!.post!;
  const body = append.requestBody!.content["application/json"]!.schema!;

  expect(append.parameters!.map((parameter) => `${parameter.in} ${parameter.name}`)).toEqual([
    "path session_id",
    "path run_id",
  ]);
  expect(body.required).toEqual(["events"]);
});

describe("the check for breaking changes", () => {
  const input = z.object({ kind: z.enum(["a", "b"]), note: z.string().max(10).optional() });
  const output = z.object({ items: z.array(z.object({ id: z.string() })) });
  const route = { ...allRoutes[0]!, endpoint: "POST /things", input, output };
  const changes = (change: object) =>
    breakingChanges(openApiDocument([route]), openApiDocument([{ ...route, ...change }]));
  const withItems = (shape: z.ZodRawShape) => ({ output: z.object({ items: z.array(z.object(shape)) }) });

  test.each([
    ["/things is gone", { endpoint: "POST /others" }],
    ["body.note is gone", { input: input.omit({ note: true }) }],
    ["body.note is now required", { input: input.required() }],
    ["body.note accepts less", { input: input.extend({ note: z.string().max(5).optional() }) }],
    ["body.kind accepts less", { input: input.extend({ kind: z.enum(["a"]) }) }],
    ["items[].id is gone", withItems({})],
    ["items[].id has another type", withItems({ id: z.number() })],
    ["items[].id has changed its possible forms", withItems({ id: z.string().nullable() })],
  ])("finds that %s", (finding, change) => {
    expect(changes(change)).toContainEqual(expect.stringContaining(finding));
  });

  test("allows additions", () => {
    const wider = input.extend({ kind: z.enum(["a", "b", "c"]), extra: z.number().optional() });
    expect(changes({ input: wider, ...withItems({ id: z.string(), name: z.string() }) })).toEqual([]);
  });
});
