import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Agent } from "../parts/agent.tsx";
import { grouped } from "../parts/wording.ts";
import { useScope } from "../session/scope.ts";
import { type Stretch, stretchesOf } from "./stretches.ts";
import type { Liveness } from "./use-live.ts";

/** Runs that start in the same slot are drawn as one. */
const SLOTS = 200;

interface Props {
  head: number;
  position: number;
  liveness: Liveness;
  onJump: (position?: number) => void;
}

/** The whole branch at a glance, in the colours of its runs, and a slider to go anywhere in it. */
export function RunStrip({ head, position, liveness, onJump }: Props): VNode {
  const { line, branches, runs } = useScope();
  const [dragged, setDragged] = useState<number>();
  const stretches = useMemo(() => stretchesOf(line.branch, head, branches, runs), [line.branch, head, branches, runs]);
  const shown = dragged ?? position;
  const run = stretches.findLast(({ first }) => first <= shown)?.run;

  const release = (chosen: number) => {
    setDragged(undefined);
    onJump(chosen < head ? chosen : undefined);
  };

  return (
    <div class="run-strip">
      <span class="strip-run">{run && <Agent agent={run.agent} user={run.user} />}</span>
      <div class="strip-track">
        <Bands stretches={stretches} head={head} />
        <input
          type="range"
          aria-label="Position in the timeline"
          min={1}
          max={head}
          value={shown}
          onInput={(event) => setDragged(event.currentTarget.valueAsNumber)}
          onChange={(event) => release(event.currentTarget.valueAsNumber)}
        />
      </div>
      <span class="strip-count">
        {grouped(shown)} / {grouped(head)}
      </span>
      <span class="liveness" data-live={liveness === "Live"} role="status">
        {liveness}
      </span>
    </div>
  );
}

function Bands({ stretches, head }: { stretches: Stretch[]; head: number }): VNode {
  const slotOf = (position: number) => Math.floor((position / head) * SLOTS);
  const bySlot = new Map(stretches.map((stretch) => [slotOf(stretch.first - 1), stretch]));
  return (
    <svg viewBox={`0 0 ${SLOTS} 1`} preserveAspectRatio="none" aria-hidden="true">
      {[...bySlot].map(([slot, { run, last }]) => (
        <rect key={slot} data-agent={run.agent} x={slot} width={Math.max(1, slotOf(last) - slot) - 0.4} height="1" />
      ))}
    </svg>
  );
}
