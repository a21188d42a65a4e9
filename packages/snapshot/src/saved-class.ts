import * as z from "zod";
import { exactSchema } from "./exact-schema.ts";
import { keyStep } from "./paths.ts";
import { SnapshotError } from "./refusal.ts";

export type Class<Instance> = abstract new (...parameters: never[]) => Instance;

/** What a field that is made anew may be made from. */
export interface Birth {
  /** The new individual's name. */
  name: string;
  /** 64 hex digits, from the parent's snapshot and the name: the same for the same birth, different for a sibling. */
  seed: string;
}

/** What a fork does to a field: keeps the parent's value, goes back to a starting value, or makes one of its own. */
export type Inheritance<Value, Instance> =
  | "inherit"
  | { reset: () => Value }
  | { renew: (birth: Birth, parent: Instance) => Value };

type FieldValue<Instance, Field> = Field extends keyof Instance ? Instance[Field] : unknown;

export interface ClassDefinition<Instance, Fields extends z.ZodRawShape> {
  /** Every own property of an instance. Refer to another saved class with `z.instanceof`. */
  fields: Fields;
  /** A rule for every field. A class without a contract is inherited as it is; the root needs one to be forked. */
  inheritance?: { [Field in keyof Fields]: Inheritance<FieldValue<Instance, Field>, Instance> };
}

export interface SavedClass<Instance = object> {
  readonly prototype: Instance;
  readonly schema: z.ZodType;
  readonly inheritance: ReadonlyMap<string, Inheritance<unknown, object>> | null;
}

/** Declares that instances of a class may be saved. They are restored without calling its constructor. */
export function savedClass<Instance extends object, Fields extends z.ZodRawShape>(
  type: Class<Instance>,
  { fields, inheritance }: ClassDefinition<Instance, Fields>,
): SavedClass<Instance> {
  const names = Object.keys(fields);
  assertRestorable(type, names);
  const contract = inheritance ? new Map(Object.entries<Inheritance<unknown, never>>(inheritance)) : null;
  if (contract) assertCovers(type.name, names, contract);
  const shape = Object.entries(fields).map(([name, schema]) => [name, exactSchema(schema, type.name + keyStep(name))]);
  return {
    prototype: type.prototype,
    schema: z.compile(z.strictObject(Object.fromEntries(shape))),
    inheritance: contract as SavedClass["inheritance"],
  };
}

/** An instance must be nothing more than its own properties, or restoring it would quietly lose the rest. */
function assertRestorable(type: Class<object>, fields: string[]): void {
  for (let link: object = type.prototype; Object.getPrototypeOf(link); link = Object.getPrototypeOf(link)) {
    const source = Function.prototype.toString.call(link.constructor);
    if (/\bthis\.#\w|\{\s*\[native code\]\s*\}$/.test(source)) {
      throw new SnapshotError(
        "invalid_profile",
        type.name,
        "A saved class cannot have #private members or extend a built-in",
      );
    }
    const shadowed = fields.find((field) => field === "__proto__" || Object.hasOwn(link, field));
    if (shadowed !== undefined) {
      throw new SnapshotError("invalid_profile", type.name + keyStep(shadowed), "A method or accessor cannot be saved");
    }
  }
}

function assertCovers(className: string, fields: string[], contract: ReadonlyMap<string, unknown>): void {
  const odd = fields.find((field) => !contract.get(field)) ?? [...contract.keys()].find((key) => !fields.includes(key));
  if (odd !== undefined) {
    const problem = "An inheritance contract needs one rule for each field, and no other";
    throw new SnapshotError("invalid_profile", className + keyStep(odd), problem);
  }
}
