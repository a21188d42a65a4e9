// A snapshot checks values and never changes them, so it needs schemas that mean exactly what they say.
import * as z from "zod";
import { SnapshotError } from "./refusal.ts";

type Schema = z.core.$ZodType;

/** Any JavaScript number. `z.number()` refuses NaN and the infinities. */
export const anyNumber: z.ZodType<number> = z.custom<number>((value) => typeof value === "number", "expected a number");

/** These would pass a value that the restored program then does not get. */
const CHANGES_VALUES = new Set(["default", "prefault", "catch", "transform", "pipe", "success", "promise"]);
const CHILD_KEYS = ["element", "items", "rest", "keyType", "valueType", "options", "innerType", "catchall"];

/** The same schema, except that its objects refuse unknown keys where zod would overlook them. */
export function exactSchema(schema: Schema, path: string): Schema {
  const done = new Map<Schema, Schema>();

  function exact(original: Schema): Schema {
    const known = done.get(original);
    if (known) return known;
    // A schema that contains itself meets this stand-in while it is being rewritten.
    done.set(
      original,
      z.lazy(() => exact(original)),
    );
    const rewritten = rewrite(original);
    done.set(original, rewritten);
    return rewritten;
  }

  function rewrite(original: Schema): Schema {
    const { def } = (original as z.core.$ZodTypes)._zod;
    if (CHANGES_VALUES.has(def.type) || ("coerce" in def && def.coerce)) {
      throw new SnapshotError(
        "invalid_profile",
        path,
        "A field's schema may check a value, but not change or supply it",
      );
    }
    if (def.type === "lazy") {
      const checks = (def.checks ?? []) as z.core.$ZodCheck<unknown>[];
      return z.lazy(() => exact(def.getter())).check(...checks);
    }
    // `readonly` would freeze what it is given.
    if (def.type === "readonly") return exact(def.innerType);

    const changes: Record<string, unknown> = {};
    for (const key of CHILD_KEYS) {
      const child = Reflect.get(def, key) as Schema | Schema[] | null | undefined;
      if (child) changes[key] = Array.isArray(child) ? child.map(exact) : exact(child);
    }
    if (def.type === "object") {
      changes.shape = Object.fromEntries(Object.entries(def.shape).map(([key, field]) => [key, exact(field)]));
      changes.catchall ??= z.never();
    }
    return Object.keys(changes).length > 0 ? z.core.clone(original, { ...def, ...changes }) : original;
  }

  return exact(schema);
}
