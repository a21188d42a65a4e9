import type { VNode } from "preact";
import { agentTitle } from "../parts/agent.tsx";
import { CommandLine } from "../parts/copy.tsx";
import { Reset } from "../parts/time.tsx";
import { mayCarryOn } from "./permissions.ts";
import { useScope } from "./scope.ts";

/** For a task that a usage limit has stopped: when the limit resets, and how to go on before then. */
export function LimitNotice(): VNode | null {
  const scope = useScope();
  const { agent, resets_at, continue_command } = scope.session;
  if (continue_command === null) return null;
  return (
    <div class="limit-notice">
      <p>
        <b>{agent ? agentTitle(agent) : "The agent"} hit its usage limit.</b> {resets_at && <Reset at={resets_at} />}
      </p>
      {mayCarryOn(scope) && <CommandLine command={continue_command} />}
    </div>
  );
}
