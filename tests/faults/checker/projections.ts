import type { Evidence, Findings } from "./evidence.ts";
import { branchesOf, placeOf } from "./rows.ts";

export function* checkProjections({ events, projections, replayed }: Evidence): Findings {
  for (const [table, rows] of Object.entries(projections)) {
    for (const row of without(rows, replayed[table]!)) yield ["wrong projection", `${table} has ${row}`];
    for (const row of without(replayed[table]!, rows)) yield ["wrong projection", `${table} lacks ${row}`];
  }

  const branches = projections.branches!.map((row) => JSON.parse(row));
  const recorded = branches.map((row) => `${placeOf({ ...row, position: row.head_position })} ${row.head_hash}`);
  const actual = branchesOf(events).map((own) => `${placeOf(own.at(-1)!)} ${own.at(-1)!.hash}`);
  for (const head of [...without(recorded, actual), ...without(actual, recorded)]) yield ["wrong head", head];
}

function without(rows: string[], others: string[]): string[] {
  const known = new Set(others);
  return rows.filter((row) => !known.has(row));
}
