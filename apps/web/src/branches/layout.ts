// Lays branches out as a graph that reads downwards: one row for the start, each fork point and each head.
import type { BranchView } from "@agent-continuity/core/wire/branches";

export interface Point {
  row: number;
  column: number;
}

export interface Stop {
  kind: "start" | "fork" | "head";
  /** The branch that it lies on. */
  branch: BranchView;
  position: number;
}

export interface Graph {
  stops: (Stop & Point)[];
  lines: { branch: BranchView; from: Point; to: Point }[];
  columnCount: number;
}

export function layOut(branches: BranchView[]): Graph {
  const starts = new Map(branches.map((branch) => [branch, startOf(branch, branches)]));
  const graph: Graph = { stops: [], lines: [], columnCount: 1 };
  const columns: (BranchView | null)[] = [];
  const origins = new Map<BranchView, Point>();

  for (const [row, stop] of stopsInOrder(starts).entries()) {
    const point = { row, column: Math.max(0, columns.indexOf(stop.branch)) };
    graph.stops.push({ ...stop, ...point });
    if (stop.kind === "head") {
      graph.lines.push({ branch: stop.branch, from: origins.get(stop.branch) ?? point, to: point });
      columns[point.column] = null;
    }
    for (const [branch, start] of starts) {
      if (!isSame(start, stop)) continue;
      columns[columns.includes(null) ? columns.indexOf(null) : columns.length] = branch;
      origins.set(branch, point);
    }
  }
  return { ...graph, columnCount: columns.length };
}

/** A fork at a position that its parent only inherited leaves from the ancestor that wrote it. */
function startOf(branch: BranchView, branches: BranchView[]): Stop {
  const parentOf = (child: BranchView) => branches.find(({ branch_id }) => branch_id === child.parent_branch_id);
  let source = parentOf(branch);
  while (source && source.fork_position >= branch.fork_position) source = parentOf(source);
  return source
    ? { kind: "fork", branch: source, position: branch.fork_position }
    : { kind: "start", branch, position: 1 };
}

function stopsInOrder(starts: Map<BranchView, Stop>): Stop[] {
  const distinct = [...starts.values()].filter(
    (stop, index, all) => all.findIndex((each) => isSame(each, stop)) === index,
  );
  const heads = [...starts.keys()].map((branch): Stop => ({ kind: "head", branch, position: branch.head_position }));
  // The sort is stable, so at one position a fork comes before a head.
  return [...distinct, ...heads].sort((a, b) => a.position - b.position);
}

function isSame(a: Stop, b: Stop): boolean {
  return a.kind === b.kind && a.branch === b.branch && a.position === b.position;
}
