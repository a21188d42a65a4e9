// Paths are worked out from the node table only when something is refused, so a sound state pays nothing for them.
import { referenceIn, shapeOf, type Table, VIEW_TYPES } from "./nodes.ts";
import { quoted } from "./refusal.ts";

const MAX_STEPS_SHOWN = 32;

export function keyStep(key: PropertyKey): string {
  if (typeof key !== "string") return `[${String(key)}]`;
  return /^[A-Za-z_$][\w$]{0,79}$/.test(key) ? `.${key}` : `[${quoted(key)}]`;
}

/** The shortest path from the root to a node, or to the slot at `index` in it. */
export function pathTo(table: Table, id: number, index?: number): string {
  const holders = firstHolders(table, id);
  const steps = index === undefined ? [] : [slotStep(table, id, index)];
  for (let holder = holders.get(id); holder; holder = holders.get(holder.id)) {
    steps.push(slotStep(table, holder.id, holder.index));
  }
  const elided = steps.length > MAX_STEPS_SHOWN ? "…" : "";
  return `$${elided}${steps.slice(0, MAX_STEPS_SHOWN).reverse().join("")}`;
}

function firstHolders({ nodes }: Table, lastId: number): Map<number, { id: number; index: number }> {
  const holders = new Map<number, { id: number; index: number }>();
  for (const [id, node] of nodes.slice(0, lastId).entries()) {
    for (const [index, slot] of node.entries()) {
      const held = referenceIn(slot);
      if (held !== undefined && held > id && !holders.has(held)) holders.set(held, { id, index });
    }
  }
  return holders;
}

function slotStep(table: Table, id: number, index: number): string {
  const field = shapeOf(table, id)?.fields[index - 1];
  if (field !== undefined) return keyStep(field);
  const node = table.nodes[id] ?? [];
  const [kind] = node;
  if (kind === "Array" || kind === "Set") return `[${index - 1}]`;
  if (kind === "Map") return mapStep(node[index - 1], index);
  return typeof kind === "string" && VIEW_TYPES.has(kind) ? ".buffer" : "";
}

function mapStep(key: unknown, index: number): string {
  if (index % 2 === 1) return `.keys()[${(index - 1) / 2}]`;
  return typeof key === "string" || typeof key === "number" ? keyStep(key) : `.values()[${index / 2 - 1}]`;
}
