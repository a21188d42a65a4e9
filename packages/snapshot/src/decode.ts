import {
  type Graph,
  referenceIn,
  type Shape,
  type Table,
  SNAPSHOT_LIMITS,
  SPECIAL_NUMBERS,
  VIEW_TYPES,
  type ViewType,
} from "./nodes.ts";
import { keyStep, pathTo } from "./paths.ts";
import type { Profile } from "./profile.ts";
import { quoted, type RefusalReason, SnapshotError } from "./refusal.ts";

/**
 * Builds fresh objects from a node table that nothing has checked yet.
 * A name in the table only ever selects among the profile's prototypes and the built-ins: nothing from it is run.
 */
export function decodeGraph(profile: Profile<object>, table: Table): Graph {
  return new Decoder(profile, table).decode();
}

const ORDINARY_PROPERTY = { writable: true, enumerable: true, configurable: true };

/** A shape that has been checked. */
interface Mould {
  prototype: object | null;
  fields: string[];
  /** Assigning to a name that the prototype has could run a setter, and so let the file choose code to run. */
  shadowsPrototype: boolean;
}

class Decoder {
  readonly #profile: Profile<object>;
  readonly #table: Table;
  readonly #nodes: unknown[][];
  readonly #moulds = new Map<number, Mould>();
  /** Made empty when first referred to, and filled in their turn, so cycles need no special care. */
  readonly #objects: object[] = [];
  /** A view cannot be made without its buffer, which is thus made ahead of its turn. */
  readonly #buffers = new Map<number, ArrayBuffer>();

  constructor(profile: Profile<object>, table: Table) {
    this.#profile = profile;
    this.#table = table;
    this.#nodes = table.nodes;
  }

  decode(): Graph {
    this.#objects.push(this.#create(0));
    this.#nodes.forEach((node, id) => {
      const object = this.#objects[id];
      if (!object) throw new SnapshotError("malformed", `values[${id}]`, "Nothing refers to this node");
      this.#fill(object, node, id);
    });
    if (this.#moulds.size < this.#table.shapes.length) {
      throw new SnapshotError("malformed", "header.shapes", "A shape is not used");
    }
    return { ...this.#table, objects: this.#objects };
  }

  #create(id: number): object {
    const node = this.#nodes[id] ?? [];
    const kind = node[0];
    if (typeof kind === "number") return Object.create(this.#mould(kind, id).prototype);
    if (typeof kind !== "string") throw this.#refuse("malformed", "A node has no kind", id);
    switch (kind) {
      case "Array":
        return node.slice(1);
      case "Map":
        return new Map();
      case "Set":
        return new Set();
      case "Date":
        return new Date(0);
      case "ArrayBuffer":
        return this.#buffer(id, id);
    }
    const viewType = VIEW_TYPES.get(kind);
    if (!viewType)
      throw this.#refuse("unknown_extension", `This release knows no node of the kind ${quoted(kind)}`, id);
    return this.#view(viewType, node, id);
  }

  #mould(index: number, id: number): Mould {
    const known = this.#moulds.get(index);
    if (known) return known;
    const shape = this.#table.shapes[index];
    if (!shape) throw this.#refuse("dangling_reference", "A node refers to no shape", id);
    const { fields } = shape;
    if (fields.includes("__proto__")) {
      const path = pathTo(this.#table, id) + keyStep("__proto__");
      throw new SnapshotError("forbidden_key", path, "No field may be named __proto__");
    }
    if (new Set(fields).size < fields.length) throw this.#refuse("malformed", "A field is named twice", id);
    const prototype = this.#prototypeOf(shape, id);
    const mould = { prototype, fields, shadowsPrototype: fields.some((field) => prototype && field in prototype) };
    this.#moulds.set(index, mould);
    return mould;
  }

  #prototypeOf({ kind, class: name }: Shape, id: number): object | null {
    if ((kind === "Instance") === (name === null)) throw this.#refuse("malformed", "Only an instance has a class", id);
    if (name === null) return kind === "Object" ? Object.prototype : null;
    const saved = this.#profile.byName.get(name);
    if (!saved) throw this.#refuse("unknown_class", `The class ${quoted(name)} is not in the profile`, id);
    return saved.prototype;
  }

  #buffer(id: number, holder: number): ArrayBuffer {
    const known = this.#buffers.get(id);
    if (known) return known;
    const [kind, base64, ...rest] = this.#nodes[id] ?? [];
    const bytes = typeof base64 === "string" ? Buffer.from(base64, "base64") : null;
    if (kind !== "ArrayBuffer" || rest.length > 0 || !bytes || bytes.toString("base64") !== base64) {
      throw this.#refuse("malformed", "Expected a buffer in base64", holder);
    }
    // Copied, because Node keeps small buffers together in one pool.
    const buffer = new ArrayBuffer(bytes.length);
    new Uint8Array(buffer).set(bytes);
    this.#buffers.set(id, buffer);
    return buffer;
  }

  #view(type: ViewType, [, slot, offset, length, ...rest]: unknown[], id: number): object {
    const buffer = this.#buffer(this.#target(referenceIn(slot), id, 1), id);
    const width = type.BYTES_PER_ELEMENT ?? 1;
    const isSound = isCount(offset) && isCount(length) && rest.length === 0;
    if (!isSound || offset % width !== 0 || offset + length * width > buffer.byteLength) {
      throw this.#refuse("malformed", "A typed array does not fit its buffer", id);
    }
    return new type(buffer, offset, length);
  }

  #fill(object: object, node: unknown[], id: number): void {
    const kind = node[0];
    if (typeof kind === "number") this.#fillFields(object, this.#mould(kind, id), node, id);
    else if (Array.isArray(object)) this.#fillArray(object, node, id);
    else if (object instanceof Map) this.#fillMap(object, node, id);
    else if (object instanceof Set) this.#fillSet(object, node, id);
    else if (object instanceof Date) this.#fillDate(object, node, id);
    else if (ArrayBuffer.isView(object)) this.#value(node, id, 1);
  }

  #fillArray(array: unknown[], node: unknown[], id: number): void {
    for (let index = 1; index < node.length; index++) {
      if (typeof node[index] === "object") array[index - 1] = this.#value(node, id, index);
    }
  }

  #fillFields(object: object, { fields, shadowsPrototype }: Mould, node: unknown[], id: number): void {
    if (node.length > fields.length + 1) throw this.#refuse("unknown_field", "A value belongs to no field", id);
    let index = 1;
    for (const field of fields) {
      const value = this.#value(node, id, index++);
      if (shadowsPrototype) Object.defineProperty(object, field, { ...ORDINARY_PROPERTY, value });
      else (object as Record<string, unknown>)[field] = value;
    }
  }

  #fillMap(map: Map<unknown, unknown>, node: unknown[], id: number): void {
    for (let index = 1; index < node.length; index += 2) {
      map.set(this.#key(node, id, index), this.#value(node, id, index + 1));
    }
    if (map.size * 2 !== node.length - 1) throw this.#refuse("malformed", "A Map has a key twice", id);
  }

  #fillSet(set: Set<unknown>, node: unknown[], id: number): void {
    for (let index = 1; index < node.length; index++) set.add(this.#key(node, id, index));
    if (set.size !== node.length - 1) throw this.#refuse("malformed", "A Set has a member twice", id);
  }

  #fillDate(date: Date, node: unknown[], id: number): void {
    const time = this.#value(node, id, 1);
    if (node.length !== 2 || typeof time !== "number" || !Object.is(date.setTime(time), time)) {
      throw this.#refuse("malformed", "A Date has no proper time", id);
    }
  }

  #key(node: unknown[], id: number, index: number): unknown {
    const key = this.#value(node, id, index);
    if (Object.is(key, -0)) throw this.#refuse("malformed", "-0 cannot be a key", id, index);
    return key;
  }

  #value(node: unknown[], id: number, index: number): unknown {
    const slot = node[index];
    if (slot === undefined) throw this.#refuse("missing_field", "A value is missing", id, index);
    if (typeof slot !== "object" || slot === null) return slot;
    const reference = referenceIn(slot);
    if (reference === undefined) return this.#tagged(slot, id, index);

    const target = this.#target(reference, id, index);
    if (target > this.#objects.length) throw this.#refuse("malformed", "The nodes are out of order", id, index);
    if (target === this.#objects.length) this.#objects.push(this.#create(target));
    return this.#objects[target];
  }

  #target(reference: number | undefined, id: number, index: number): number {
    if (isCount(reference) && reference < this.#nodes.length) return reference;
    throw this.#refuse("dangling_reference", "A reference leads to no node", id, index);
  }

  #tagged(slot: object, id: number, index: number): unknown {
    const [tag, text, ...rest]: unknown[] = Array.isArray(slot) ? slot : [];
    if (tag === "undefined" && text === undefined) return undefined;
    if (tag === "number" && rest.length === 0 && SPECIAL_NUMBERS.has(text)) return SPECIAL_NUMBERS.get(text);
    if (tag === "bigint" && rest.length === 0 && typeof text === "string" && /^(?:0|-?[1-9]\d*)$/.test(text)) {
      if (text.replace("-", "").length <= SNAPSHOT_LIMITS.bigintDigits) return BigInt(text);
      const problem = `A BigInt is over the limit of ${SNAPSHOT_LIMITS.bigintDigits} digits`;
      throw this.#refuse("limit_exceeded", problem, id, index);
    }
    if (typeof tag === "string" && !["undefined", "number", "bigint"].includes(tag)) {
      throw this.#refuse("unknown_extension", `This release knows no value of the kind ${quoted(tag)}`, id, index);
    }
    throw this.#refuse("malformed", "A value is not written as the format requires", id, index);
  }

  #refuse(reason: RefusalReason, problem: string, id: number, index?: number): SnapshotError {
    return new SnapshotError(reason, pathTo(this.#table, id, index), problem);
  }
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}
