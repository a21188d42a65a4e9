import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Badge, Lease } from "../parts/badges.tsx";
import { counted } from "../parts/wording.ts";
import { hrefOf } from "../routing/place.ts";
import { useScope } from "../session/scope.ts";
import { type Graph, layOut, type Point, type Stop } from "./layout.ts";

const ROW_PX = 44;
const COLUMN_PX = 18;
const MAX_WIDTH_PX = 144;

export function BranchGraph(): VNode {
  const { place, branches } = useScope();
  const graph = useMemo(() => layOut(branches), [branches]);
  return (
    <div class="graph">
      <Drawing graph={graph} />
      <ol>
        {graph.stops.map((stop) => (
          <li key={`${stop.kind} ${stop.branch.branch_id} ${stop.position}`} style={{ height: `${ROW_PX}px` }}>
            {stop.kind === "head" ? (
              <Head branch={stop.branch} />
            ) : (
              <a class="muted small" href={hrefOf({ ...place, branch: stop.branch.branch_id, at: stop.position })}>
                {labelOf(stop)}
              </a>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

function labelOf({ kind, position }: Stop): string {
  return kind === "start" ? "Session created" : `Forked after #${position}`;
}

function Head({ branch }: { branch: BranchView }): VNode {
  const { place, session, line } = useScope();
  const { branch_id, name, reason, lease, head_position, fork_position } = branch;
  return (
    <a
      href={hrefOf({ ...place, branch: branch_id, at: undefined, work: undefined, file: undefined })}
      aria-current={branch_id === line.branch}
    >
      <span class="session-name">
        <span class="session-title">{name}</span>
        {branch_id === session.branch_id && <Badge tone="accent">Your current</Badge>}
        {reason && reason !== "manual" && <Badge>{reason}</Badge>}
      </span>
      <span class="session-name muted small">
        {counted(head_position - fork_position, "event")}
        {lease && <Lease lease={lease} />}
      </span>
    </a>
  );
}

function Drawing({ graph: { stops, lines, columnCount } }: { graph: Graph }): VNode {
  const { line } = useScope();
  const columnPx = Math.min(COLUMN_PX, MAX_WIDTH_PX / columnCount);
  const x = ({ column }: Point) => COLUMN_PX / 2 + column * columnPx;
  const y = ({ row }: Point) => (row + 0.5) * ROW_PX;
  const path = (from: Point, to: Point) => {
    const bend = y(from) + ROW_PX / 3;
    return `M${x(from)} ${y(from)}C${x(from)} ${bend} ${x(to)} ${bend} ${x(to)} ${bend + ROW_PX / 3}V${y(to)}`;
  };
  const isShown = (branch: BranchView) => branch.branch_id === line.branch;
  return (
    <svg width={COLUMN_PX + (columnCount - 1) * columnPx} height={stops.length * ROW_PX} aria-hidden="true">
      {lines.map(({ branch, from, to }) => (
        <path key={branch.branch_id} d={path(from, to)} data-shown={isShown(branch)} />
      ))}
      {stops.map((stop) => (
        <circle
          key={stop.row}
          class={stop.kind}
          cx={x(stop)}
          cy={y(stop)}
          r={stop.kind === "head" ? 5 : 3.5}
          data-shown={isShown(stop.branch)}
        />
      ))}
    </svg>
  );
}
