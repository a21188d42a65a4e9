// A square field whose edges wrap round. It never changes, so it is no part of the agent's state.

const SIDE = 90;
export const CELLS: number = SIDE * SIDE;
export const DIRECTIONS = ["north", "east", "south", "west"] as const;

export function neighbour(cell: number, direction: number): number {
  const x = (cell % SIDE) + ([0, 1, 0, SIDE - 1][direction] ?? 0);
  const y = Math.floor(cell / SIDE) + ([SIDE - 1, 0, 1, 0][direction] ?? 0);
  return (y % SIDE) * SIDE + (x % SIDE);
}

/** The energy that a cell yields: most have none, some have food, and a few have thorns. */
export function yieldOf(cell: number): number {
  const terrain = Math.imul(cell ^ (cell >> 5), 0x9e3779b1) >>> 28;
  if (terrain < 3) return 4 + terrain;
  return terrain === 15 ? -3 : 0;
}

/** How much food lies one step away. */
export function scentAt(cell: number): number {
  return DIRECTIONS.reduce((sum, _, direction) => sum + Math.max(0, yieldOf(neighbour(cell, direction))), 0);
}
