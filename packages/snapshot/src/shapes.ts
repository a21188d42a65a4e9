import type { GraphNode, Shape } from "./nodes.ts";

interface Listed {
  shape: Shape;
  /** A node of this shape to copy. One that grew by `push` would take several times the memory. */
  blank: GraphNode;
}

/** Lists each combination of a class and field names once, in the order in which they are first met. */
export class ShapeList {
  readonly shapes: Shape[] = [];
  readonly #byContent = new Map<string, Listed>();
  /** Neighbours in a walk are mostly alike, and recognising that saves sorting their names again. */
  readonly #latest = new Map<string, { names: string[]; listed: Listed }>();

  find(kind: Shape["kind"], className: string | null, names: string[]): Listed {
    const latest = this.#latest.get(className ?? kind);
    if (latest?.listed.shape.kind === kind && isSameList(latest.names, names)) return latest.listed;

    const shape = { kind, class: className, fields: names.toSorted() };
    const content = JSON.stringify(shape);
    const listed = this.#byContent.get(content) ?? {
      shape,
      blank: [this.shapes.push(shape) - 1, ...names.map(() => 0)],
    };
    this.#byContent.set(content, listed);
    this.#latest.set(className ?? kind, { names, listed });
    return listed;
  }
}

function isSameList(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((name, index) => name === b[index]);
}
