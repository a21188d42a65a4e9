import { LIMITS } from "@agent-continuity/core/limits";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { IS_LOCAL } from "../api/server.ts";
import { useQuery } from "../api/use-query.ts";
import { agentTitle, startableAgents } from "../parts/agent.tsx";
import { CommandLine, CopyButton } from "../parts/copy.tsx";
import { Loaded } from "../parts/states.tsx";
import { counted } from "../parts/wording.ts";
import { replacePlace } from "../routing/location.ts";
import { mayCarryOn } from "./permissions.ts";
import { useScope } from "./scope.ts";

const DEFAULT_BUDGET = 1600;
const { minBudgetTokens, maxBudgetTokens } = LIMITS;
const BUDGETS = [minBudgetTokens, 300, 400, 600, 800, 1200, 1600, 2400, 4000, 8000, 16_000, 50_000, maxBudgetTokens];
const SETTLE_MS = 120;
/** A packet also has the project's notes, which change without any sign on the session. */
const REFRESH_MS = 30_000;

export function PacketPanel(): VNode {
  const scope = useScope();
  const { place, line, version } = scope;
  const budget = Math.min(Math.max(place.budget ?? DEFAULT_BUDGET, minBudgetTokens), maxBudgetTokens);
  const text = useRef<HTMLPreElement>(null);
  const query = useQuery(
    (signal) => call("resume", { ...line, budget_tokens: budget, format: "text" }, { signal }),
    [line, version, budget],
    { delayMs: SETTLE_MS, refreshMs: REFRESH_MS },
  );
  return (
    <>
      {mayCarryOn(scope) && <ContinueCommand budget={budget} />}
      <section class="part stack">
        <div class="spread">
          <h2>What the next agent gets</h2>
          <fieldset disabled={query.isStale || query.error !== undefined}>
            <CopyButton source={text} label="Copy the packet" />
          </fieldset>
        </div>
        <label class="budget">
          Budget
          <input
            type="range"
            max={BUDGETS.length - 1}
            value={BUDGETS.findIndex((step) => step >= budget)}
            aria-valuetext={counted(budget, "token")}
            onInput={(event) => replacePlace({ ...place, budget: BUDGETS[event.currentTarget.valueAsNumber] })}
          />
          <span aria-hidden="true">{counted(budget, "token")}</span>
        </label>
        <Loaded query={query}>
          {(packet) => (
            <pre class="packet" ref={text} aria-busy={query.isStale}>
              {"text" in packet && packet.text}
            </pre>
          )}
        </Loaded>
      </section>
    </>
  );
}

function ContinueCommand({ budget }: { budget: number }): VNode {
  const { session, line, branches, work, me } = useScope();
  const [agent, setAgent] = useState(startableAgents().find((name) => name !== session.agent));
  const [chosen, setApply] = useState<boolean>();
  const hasWork = work !== null && (work.sha256 !== null || Boolean(work.changes?.length));
  const apply = hasWork && (chosen ?? (!IS_LOCAL && work.author !== me.user));
  // Ids and fixed words only: nothing that someone recorded may reach a shell.
  const words = [
    `agent-continuity continue ${line.session_id} --with ${agent}`,
    branches.length > 1 && `--branch ${line.branch}`,
    budget !== DEFAULT_BUDGET && `--budget-tokens ${budget}`,
    apply && "--apply",
  ];
  return (
    <section class="part stack">
      <h2>Continue with</h2>
      <div class="choices" role="group" aria-label="Agent">
        {startableAgents().map((name) => (
          <button key={name} aria-pressed={name === agent} onClick={() => setAgent(name)}>
            {agentTitle(name)}
          </button>
        ))}
      </div>
      <CommandLine command={words.filter(Boolean).join(" ")} />
      {hasWork && (
        <label class="check">
          <input type="checkbox" checked={apply} onChange={() => setApply(!apply)} />
          Apply the recorded work to my clone
        </label>
      )}
    </section>
  );
}
