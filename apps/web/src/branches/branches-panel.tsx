import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { ActionButton } from "../parts/action-button.tsx";
import { Select } from "../parts/select.tsx";
import { Problem } from "../parts/states.tsx";
import { goTo } from "../routing/location.ts";
import { mayCarryOn } from "../session/permissions.ts";
import { useScope } from "../session/scope.ts";
import { BranchGraph } from "./branch-graph.tsx";
import { Comparison } from "./comparison.tsx";

export function BranchesPanel(): VNode {
  const scope = useScope();
  const { place, session, line, branch, branches, reload } = scope;
  const switching = useAction();
  const others = branches.filter((each) => each !== branch);
  const other = others.find(({ branch_id }) => branch_id === place.compare);
  return (
    <>
      <BranchGraph />
      {others.length > 0 && (
        <div class="buttons">
          <Select
            label="Compare with"
            value={other?.branch_id}
            options={[
              ["", other ? "Stop comparing" : "Compare with…"],
              ...others.map(({ branch_id, name }) => [branch_id, `Compare with ${name}`] as const),
            ]}
            onChoose={(compare) => goTo({ ...place, branch: line.branch, compare })}
          />
          {mayCarryOn(scope) && line.branch !== session.branch_id && (
            <ActionButton action={switching} does={() => call("switchBranch", line).then(reload)}>
              Make it my current branch
            </ActionButton>
          )}
        </div>
      )}
      <Problem error={switching.error} />
      {other && <Comparison key={`${line.branch} ${other.branch_id}`} left={branch} right={other} />}
    </>
  );
}
