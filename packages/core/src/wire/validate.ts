// Says in plain words what is wrong with a value, so that a server and an offline client refuse it alike.
import type * as z from "zod";
import { ContinuityError } from "../errors.ts";

const MAX_PROBLEMS_SHOWN = 3;
const UNITS: Record<string, string> = { string: " characters", array: " items" };
const TYPE_NAMES: Record<string, string> = { int: "a whole number", array: "an array", object: "an object" };

export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // Parsed again for the wording, which keeps valid values on zod's fast path.
  throw refusal(schema.safeParse(value, { error: describeIssue }).error?.issues ?? []);
}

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
