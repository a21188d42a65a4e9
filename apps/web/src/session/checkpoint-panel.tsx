import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { CheckpointView } from "@agent-continuity/core/wire/checkpoint-view";
import type { ComponentChildren, VNode } from "preact";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { agentTitle } from "../parts/agent.tsx";
import { PlanList } from "../parts/plan-list.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Markdown } from "../text/markdown.tsx";
import { WithCode } from "../text/with-code.tsx";
import { PositionLink } from "./position-link.tsx";
import { useScope } from "./scope.ts";

interface Quote {
  position: number;
  text: string;
  /** What `checkpoint --drop` and `--done` take. */
  id?: string | undefined;
  outdated_at?: number | undefined;
}

const ALWAYS_THERE = ["title", "status", "notices"];

export function CheckpointPanel(): VNode {
  const { line, branch } = useScope();
  const query = useQuery((signal) => call("getCheckpoint", line, { signal }), [line, branch.head_position]);
  return (
    <Loaded query={query}>
      {({ checkpoint, next_actions }) =>
        Object.keys(checkpoint).some((field) => !ALWAYS_THERE.includes(field)) ? (
          <Checkpoint checkpoint={checkpoint} nextActions={next_actions} />
        ) : (
          <Empty title="No work is recorded yet">The goal, the plan and the decisions will show up here.</Empty>
        )
      }
    </Loaded>
  );
}

function Checkpoint({ checkpoint, nextActions }: { checkpoint: CheckpointView; nextActions: string[] }): VNode {
  const { notices = [], handoff, plan = [], done = [], failures = [], earlier_runs = [], artifacts = [] } = checkpoint;
  const planItems = [...done.toReversed().map((item) => ({ ...item, status: "completed" as const })), ...plan];
  const runs = earlier_runs.map((run) => ({ ...run, text: `${agentTitle(run.agent)}, ${run.date}: ${run.text}` }));
  return (
    <>
      {notices.map((notice) => (
        <p key={notice} class="notice">
          <WithCode text={notice} />
        </p>
      ))}
      <Quotes title="Goal" quotes={[checkpoint.goal]} />
      <Quotes title={`Handoff from ${handoff?.from}`} quotes={[handoff?.text ? handoff : undefined]} />
      <Part title="Next" count={nextActions.length}>
        <ol class="next-actions">
          {nextActions.map((action) => (
            <li key={action}>
              <WithCode text={action} />
            </li>
          ))}
        </ol>
      </Part>
      <Quotes title="Latest request" quotes={[checkpoint.latest_request]} />
      <Quotes title="In reply to" quotes={[checkpoint.in_reply_to]} />
      <Quotes title="Summary" quotes={[checkpoint.summary, checkpoint.agent_summary]} />
      <Part title="Plan" count={planItems.length}>
        <PlanList
          items={planItems.map((item) => ({
            ...item,
            text: item.status === "completed" ? item.text : `${item.text} \`${item.id}\``,
          }))}
        />
      </Part>
      <Quotes title="Never ticked off, perhaps done" quotes={checkpoint.earlier_plan} />
      <Quotes title="Rules" quotes={checkpoint.rules} />
      <Quotes title="Rules given for earlier work" quotes={checkpoint.earlier_rules} />
      <Quotes title="Refused" quotes={checkpoint.refused} areCommands />
      <Quotes title="Decisions" quotes={checkpoint.decisions} />
      <Quotes title="Still failing" quotes={failures} areCommands />
      <Quotes title="Last passed" quotes={[checkpoint.last_passed]} areCommands />
      <Quotes
        title="Commits and pull requests"
        quotes={[...(checkpoint.commits ?? []), ...(checkpoint.pull_requests ?? [])]}
      />
      <Paths
        title={checkpoint.files_from === "git" ? "Files changed" : "Files changed, perhaps not all"}
        paths={checkpoint.files_changed}
      />
      <Paths title="Artifacts" paths={artifacts.map(({ path }) => path)} />
      <Quotes title="Earlier requests" quotes={[checkpoint.former_goal, ...(checkpoint.earlier_requests ?? [])]} />
      <Quotes title="Earlier runs" quotes={runs} />
    </>
  );
}

function Part({ title, count, children }: { title: string; count: number; children: ComponentChildren }): VNode | null {
  if (count === 0) return null;
  return (
    <section class="part">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Quotes(props: { title: string; quotes?: (Quote | undefined)[]; areCommands?: boolean }): VNode {
  const quotes = props.quotes?.filter((quote) => quote !== undefined) ?? [];
  return (
    <Part title={props.title} count={quotes.length}>
      {quotes.map(({ position, text, id, outdated_at }, index) => (
        <div key={index} class="quote">
          {props.areCommands ? (
            <p>
              <code>{forTerminal(text)}</code>
            </p>
          ) : (
            <Markdown text={forTerminal(text)} />
          )}
          {outdated_at && (
            <span class="muted">
              perhaps outdated by <PositionLink position={outdated_at} />
            </span>
          )}
          {id && (
            <code class="muted" title={`End it with: agent-continuity checkpoint --drop ${id}`}>
              {id}
            </code>
          )}
          <PositionLink position={position} />
        </div>
      ))}
    </Part>
  );
}

function Paths({ title, paths = [] }: { title: string; paths?: string[] }): VNode {
  return (
    <Part title={title} count={paths.length}>
      <ul class="paths">
        {paths.map((path, index) => (
          <li key={index}>{forTerminal(path)}</li>
        ))}
      </ul>
    </Part>
  );
}
