import type { VNode } from "preact";
import { useAction } from "../api/use-action.ts";
import { Problem } from "../parts/states.tsx";
import { useScope } from "../session/scope.ts";
import type { ShownEvent } from "./shown-event.ts";
import { readEvent } from "./use-whole.ts";

/** Says so when what is shown is not all that was written. */
export function Caveats({ event }: { event: ShownEvent }): VNode {
  return (
    <>
      {event.erased && <p class="muted small">Some of this was erased.</p>}
      {event.clipped && <Download position={event.position} />}
    </>
  );
}

function Download({ position }: { position: number }): VNode {
  const { line } = useScope();
  const action = useAction();

  async function download() {
    const event = await readEvent(line, position);
    const href = URL.createObjectURL(new Blob([JSON.stringify(event, null, 2)], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: `event-${position}.json` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <div class="muted small">
      This is too long to show at once.{" "}
      <button class="link" aria-busy={action.isBusy} onClick={() => action.run(download)}>
        Download the event
      </button>
      <Problem error={action.error} />
    </div>
  );
}
