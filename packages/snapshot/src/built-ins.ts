// Tells the built-in objects that a snapshot can hold exactly from those that only look like them.
import { isDeepStrictEqual, types } from "node:util";
import { VIEW_TYPES } from "./nodes.ts";

const KINDS = new Set(["Object", "Array", "Map", "Set", "Date", "ArrayBuffer", ...VIEW_TYPES.keys()]);
const kindByPrototype = new WeakMap<object, string | null>();

/** The node kind for objects with this prototype. It goes by name, since each `vm` context has its own built-ins. */
export function builtInKind(prototype: object | null): string | null {
  if (prototype === null) return "Dictionary";
  let kind = kindByPrototype.get(prototype);
  if (kind === undefined) {
    const type: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
    const isNative = typeof type === "function" && Function.prototype.toString.call(type).includes("[native code]");
    kind = isNative && type.prototype === prototype && KINDS.has(type.name) ? type.name : null;
    kindByPrototype.set(prototype, kind);
  }
  return kind;
}

export function isCollection(object: object): boolean {
  return Array.isArray(object) || types.isMap(object) || types.isSet(object) || ArrayBuffer.isView(object);
}

/** A property that someone hung on a collection, a date or a buffer, such as `index` on a regular expression's match. */
export function extraProperty(object: object): PropertyKey | undefined {
  // Listing the keys of a long array would make a string of every index, so that is left for when one is amiss.
  if (Array.isArray(object)) {
    return Object.values(object).length > object.length ? Object.keys(object).at(-1) : undefined;
  }
  if (types.isTypedArray(object)) {
    return isDeepStrictEqual(object, object.subarray()) ? undefined : Reflect.ownKeys(object).at(-1);
  }
  return Reflect.ownKeys(object)[0];
}
