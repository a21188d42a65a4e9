import type { VNode } from "preact";
import { hrefOf, type Panel } from "../routing/place.ts";
import { useScope } from "./scope.ts";

/** Leads to an event in the timeline. It names the branch, because each reader has their own current one. */
export function PositionLink({ position, panel }: { position: number; panel?: Panel }): VNode {
  const { place, line, timeline } = useScope();
  // Following a link to where the address already points changes nothing by itself.
  const goBack = () => place.at === position && void timeline.jumpTo(position);
  return (
    <a class="position" href={hrefOf({ ...place, branch: line.branch, at: position, panel })} onClick={goBack}>
      #{position}
    </a>
  );
}
