import { types } from "node:util";
import { builtInKind, extraProperty, isCollection } from "./built-ins.ts";
import { type Graph, type GraphNode, type Shape, type Slot, SNAPSHOT_LIMITS, VIEW_TYPES } from "./nodes.ts";
import { keyStep, pathTo } from "./paths.ts";
import type { Profile } from "./profile.ts";
import { quoted, type RefusalReason, SnapshotError } from "./refusal.ts";
import { ShapeList } from "./shapes.ts";

/** Describes every object that can be reached from `root`. It only reads, and calls none of their methods or getters. */
export function encodeGraph(profile: Profile<object>, root: object): Graph {
  return new Encoder(profile).encode(root);
}

class Encoder {
  readonly #profile: Profile<object>;
  readonly #ids = new Map<object, number>();
  readonly #objects: object[] = [];
  readonly #nodes: GraphNode[] = [];
  readonly #shapeList = new ShapeList();
  readonly #graph: Graph = { shapes: this.#shapeList.shapes, nodes: this.#nodes, objects: this.#objects };
  /** The node that is being written, and its next slot. */
  #node: GraphNode = [""];
  #next = 1;
  /** Never more than the final size, so that a state far past the limit is refused before it is written out. */
  #leastBytes = 0;

  constructor(profile: Profile<object>) {
    this.#profile = profile;
  }

  encode(root: object): Graph {
    this.#reference(root);
    // The list grows while it is walked, which makes the walk breadth-first and needs no stack.
    for (const object of this.#objects) {
      this.#describe(object);
      this.#count(this.#node.length);
      this.#nodes.push(this.#node);
    }
    return this.#graph;
  }

  #describe(object: object): void {
    if (types.isProxy(object)) throw this.#refuse("unsupported_value", "A proxy cannot be saved");
    const prototype: object | null = Object.getPrototypeOf(object);
    const saved = prototype && this.#profile.byPrototype.get(prototype);
    if (saved) return this.#addFields(object, "Instance", saved.name);
    const kind = builtInKind(prototype);
    if (!kind) throw this.#refuseClass(object);
    if (kind === "Object" || kind === "Dictionary") return this.#addFields(object, kind, null);

    this.#begin([kind]);
    const extra = extraProperty(object);
    if (extra !== undefined) throw this.#refuse("unknown_extension", `A ${kind} has a property of its own`, extra);
    this.#addContent(kind, object);
  }

  #addFields(object: object, kind: Shape["kind"], className: string | null): void {
    const [symbol] = Object.getOwnPropertySymbols(object);
    if (symbol) throw this.#refuse("unknown_extension", "A property is named by a symbol", symbol);
    const { shape, blank } = this.#shapeList.find(kind, className, Object.getOwnPropertyNames(object));
    this.#begin(blank.slice() as GraphNode);
    for (const key of shape.fields) {
      if (key === "__proto__") throw this.#refuse("forbidden_key", "No field may be named __proto__", key);
      const property = Object.getOwnPropertyDescriptor(object, key);
      if (!property?.enumerable || !("value" in property)) {
        throw this.#refuse("unknown_extension", "A property is an accessor or is hidden", key);
      }
      this.#add(property.value);
    }
  }

  #addContent(kind: string, object: object): void {
    if (Array.isArray(object)) {
      this.#addItems(object);
    } else if (types.isMap(object)) {
      object.forEach((value, key) => {
        this.#add(key);
        this.#add(value);
      });
    } else if (types.isSet(object)) {
      for (const member of object) this.#add(member);
    } else if (types.isDate(object)) {
      this.#add(object.getTime());
    } else if (ArrayBuffer.isView(object)) {
      // The buffer is a node of its own, so views that overlap still do when they are restored.
      this.#add(object.buffer);
      this.#node.push(object.byteOffset, object.byteLength / (VIEW_TYPES.get(kind)?.BYTES_PER_ELEMENT ?? 1));
    } else if (types.isArrayBuffer(object) && Reflect.get(object, "resizable") !== true) {
      this.#count((object.byteLength * 4) / 3);
      this.#node.push(object.byteLength === 0 ? "" : Buffer.from(object).toString("base64"));
    } else {
      throw this.#refuse("unsupported_value", `This is no ordinary ${kind}`);
    }
  }

  #addItems(array: unknown[]): void {
    this.#count(array.length);
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      if (item === undefined && !(index in array))
        throw this.#refuse("unsupported_value", "An array has a hole", index);
      this.#add(item);
    }
  }

  #begin(node: GraphNode): void {
    this.#node = node;
    this.#next = 1;
  }

  #add(value: unknown): void {
    this.#node[this.#next] = this.#slot(value);
    this.#next++;
  }

  #slot(value: unknown): Slot {
    if (typeof value === "number") {
      if (Object.is(value, -0)) return ["number", "-0"];
      return Number.isFinite(value) ? value : ["number", String(value)];
    }
    if (typeof value === "string") {
      this.#count(value.length);
      return value;
    }
    if (value === null || typeof value === "boolean") return value;
    if (typeof value === "object") return this.#reference(value);
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", this.#digits(value)];
    throw this.#refuseSlot("unsupported_value", `A ${typeof value} cannot be saved`);
  }

  #digits(value: bigint): string {
    const digits = String(value);
    if (digits.replace("-", "").length > SNAPSHOT_LIMITS.bigintDigits) {
      throw this.#refuseSlot("limit_exceeded", `A BigInt is over the limit of ${SNAPSHOT_LIMITS.bigintDigits} digits`);
    }
    this.#count(digits.length);
    return digits;
  }

  #reference(object: object): [number] {
    let id = this.#ids.get(object);
    if (id === undefined) {
      id = this.#objects.push(object) - 1;
      if (id >= SNAPSHOT_LIMITS.objects) {
        throw this.#refuseSlot("limit_exceeded", `The state is over the limit of ${SNAPSHOT_LIMITS.objects} objects`);
      }
      this.#ids.set(object, id);
    }
    return [id];
  }

  #count(bytes: number): void {
    this.#leastBytes += bytes;
    if (this.#leastBytes > SNAPSHOT_LIMITS.bytes) {
      throw this.#refuse("limit_exceeded", `The state is over the limit of ${SNAPSHOT_LIMITS.bytes / 2 ** 20} MiB`);
    }
  }

  #refuseClass(object: object): SnapshotError {
    const name = quoted(String(Object.getPrototypeOf(object)?.constructor?.name ?? "unnamed"));
    return isCollection(object)
      ? this.#refuse("unknown_extension", `The class ${name} extends a built-in; use the built-in itself`)
      : this.#refuse("unknown_class", `The class ${name} is not in the profile`);
  }

  #refuse(reason: RefusalReason, problem: string, key?: PropertyKey): SnapshotError {
    const path = pathTo(this.#graph, this.#nodes.length);
    return new SnapshotError(reason, key === undefined ? path : path + keyStep(key), problem);
  }

  #refuseSlot(reason: RefusalReason, problem: string): SnapshotError {
    const table = { ...this.#graph, nodes: [...this.#nodes, this.#node] };
    return new SnapshotError(reason, pathTo(table, this.#nodes.length, this.#next), problem);
  }
}
