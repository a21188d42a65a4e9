import type { PlanItem } from "@agent-continuity/core/events/run-bodies";
import type { VNode } from "preact";
import { WithCode } from "../text/with-code.tsx";

export function PlanList({ items }: { items: PlanItem[] }): VNode {
  return (
    <ul class="plan">
      {items.map(({ id, text, status = "pending" }, index) => (
        <li key={index} data-status={status}>
          <span class="plan-mark" role="img" aria-label={status.replace("_", " ")} />
          <span>
            <WithCode text={text ?? `Item ${id}`} />
          </span>
        </li>
      ))}
    </ul>
  );
}
