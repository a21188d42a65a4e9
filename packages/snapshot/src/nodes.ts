// A graph is written as a flat table of nodes, one for each object, numbered in the order in which a breadth-first walk
// from the root meets them. So the JSON is equally shallow for any graph, and equal graphs give equal tables.
import { LIMITS } from "@agent-continuity/core/limits";

/** `[7]` refers to node 7. What JSON cannot say is tagged: `["bigint","12"]`, `["number","-0"]`, `["undefined"]`. */
export type Slot = null | boolean | number | string | [node: number] | [tag: string, text?: string];

/** A built-in and its content, such as `["Map", key, value]`; or the number of a shape, and the values of its fields. */
export type GraphNode = [kindOrShape: string | number, ...content: Slot[]];

/** What objects with fields have in common. A `Dictionary` is an object without a prototype. */
export interface Shape {
  kind: "Instance" | "Object" | "Dictionary";
  /** The profile's name for an instance's class. */
  class: string | null;
  /** Sorted. */
  fields: string[];
}

export interface Table {
  shapes: Shape[];
  nodes: unknown[][];
}

/** A graph in both of its forms: `objects[n]` is what `nodes[n]` describes. */
export interface Graph extends Table {
  objects: object[];
}

export const SNAPSHOT_LIMITS = {
  bytes: LIMITS.blobBytes,
  objects: 2_000_000,
  bigintDigits: 10_000,
} as const;

export const SPECIAL_NUMBERS: ReadonlyMap<unknown, number> = new Map([
  ["-0", -0],
  ["NaN", NaN],
  ["Infinity", Infinity],
  ["-Infinity", -Infinity],
]);

export interface ViewType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT?: number;
}

export const VIEW_TYPES: ReadonlyMap<string, ViewType> = new Map<string, ViewType>(
  Object.entries({
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
    DataView,
  }),
);

/** The node that a slot refers to, if it is a reference. */
export function referenceIn(slot: unknown): number | undefined {
  return Array.isArray(slot) && slot.length === 1 && typeof slot[0] === "number" ? slot[0] : undefined;
}

export function shapeOf({ shapes, nodes }: Table, id: number): Shape | undefined {
  const head = nodes[id]?.[0];
  return typeof head === "number" ? shapes[head] : undefined;
}
