import * as z from "zod";
import { type Graph, shapeOf } from "./nodes.ts";
import { keyStep, pathTo } from "./paths.ts";
import type { NamedClass, Profile } from "./profile.ts";
import { SnapshotError } from "./refusal.ts";

export function classOf(profile: Profile<object>, object: object): NamedClass | undefined {
  return profile.byPrototype.get(Object.getPrototypeOf(object));
}

/** Checks each instance against its class's schemas: on the way out, and again on the way back. */
export function assertFields(profile: Profile<object>, graph: Graph): void {
  const { objects } = graph;
  if (!objects[0] || classOf(profile, objects[0]) !== profile.root) {
    throw new SnapshotError("unknown_class", "$", `The root must be of the class ${profile.root.name}`);
  }
  objects.forEach((object, id) => {
    const schema = shapeOf(graph, id)?.kind === "Instance" ? classOf(profile, object)?.schema : undefined;
    const issue = schema && firstIssue(schema, object, () => pathTo(graph, id));
    if (issue) throw refusalFor(issue, object, pathTo(graph, id));
  });
}

function firstIssue(schema: z.ZodType, object: object, path: () => string): z.core.$ZodIssue | undefined {
  try {
    return z.validate(schema, object) ? undefined : schema.safeParse(object).error?.issues[0];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new SnapshotError("limit_exceeded", path(), "Plain data is nested too deeply for its recursive schema");
  }
}

/** Turns zod's first complaint about `value`, which lies at `base`, into a refusal. */
export function refusalFor(issue: z.core.$ZodIssue, value: unknown, base: string): SnapshotError {
  const path = base + issue.path.map(keyStep).join("");
  if (issue.code === "unrecognized_keys") {
    return new SnapshotError("unknown_field", path + keyStep(issue.keys[0] ?? ""), "The field is not declared");
  }
  if (isAbsent(value, issue.path)) return new SnapshotError("missing_field", path, "A declared field is missing");
  return new SnapshotError("invalid_field", path, issue.message);
}

function isAbsent(root: unknown, path: PropertyKey[]): boolean {
  let value = root;
  for (const key of path) {
    if (typeof value !== "object" || value === null || value instanceof Set) return false;
    if (value instanceof Map) value = value.get(key);
    else if (Object.hasOwn(value, key)) value = Reflect.get(value, key);
    else return true;
  }
  return false;
}
