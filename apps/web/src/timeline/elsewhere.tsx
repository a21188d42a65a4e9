import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../routing/place.ts";
import { useScope } from "../session/scope.ts";

/** Says so when a waiting handoff, or newer work, is on another branch than the one shown. */
export function Elsewhere(): VNode {
  const { place, session, branch, branches } = useScope();
  const heads = branches.map(({ head_position }) => head_position);
  const step = useQuery(
    async (signal) =>
      heads.length > 1 ? (await call("getLatestStep", { session_id: place.id }, { signal })).step : null,
    [heads],
  ).data;
  const { handoff } = session;
  const handedOn = handoff?.branch_id === branch.branch_id ? undefined : handoff?.branch_id;
  // Whoever forks leaves the work so far on purpose.
  const isNewer = step && step.branch_id !== branch.branch_id && step.at > branch.created_at;
  const linkTo = (id: string) => (
    <a href={hrefOf({ view: "session", id: place.id, branch: id, panel: place.panel })}>
      {branches.find(({ branch_id }) => branch_id === id)?.name}
    </a>
  );
  return (
    <>
      {handoff && handedOn && (
        <p class="elsewhere" role="status">
          The handoff from <bdi>{handoff.from}</bdi> is on the branch {linkTo(handedOn)}.
        </p>
      )}
      {isNewer && (
        <p class="elsewhere" role="status">
          There is newer work on the branch {linkTo(step.branch_id)}, by <bdi>{step.author}</bdi>, <Time at={step.at} />
          .
        </p>
      )}
    </>
  );
}
