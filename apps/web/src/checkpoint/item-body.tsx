import type { Items, Part } from "@agent-continuity/core/packet/items";
import { describePart } from "@agent-continuity/core/packet/parts";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";
import { agentTitle } from "../parts/agent.tsx";
import { Folded } from "../parts/folded.tsx";
import { PlanList } from "../parts/plan-list.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Check } from "./check.tsx";
import { WithPositions, Words } from "./words.tsx";

const SPEAKERS = { user: "The user", assistant: "The agent", note: "Noted" };

const words = ({ text }: { text: string }) => <Words text={text} />;
const reply = ({ text }: { text: string }) => (
  <Folded>
    <Markdown text={forTerminal(text)} />
  </Folded>
);
const under = (lead: string, text: string, body = words) => (
  <>
    <p class="muted small">{forTerminal(lead)}</p>
    {text && body({ text })}
  </>
);
const step = (item: Items["plan"]) => <PlanList items={[item]} />;

/** Where the page can do better than the packet's line of text. */
const BODIES: { [P in Part]?: (item: Items[P]) => VNode } = {
  goal: words,
  opening: ({ text }) => under("Before any request, the agent had", text, reply),
  former_goal: ({ text }) => under("The first request", text),
  latest_request: words,
  in_reply_to: ({ text }) => under("In reply to the agent", text, reply),
  rules: words,
  earlier_rules: words,
  refused: (call) => <Check check={call} />,
  handoff: ({ from, to, text }) => under(`From ${from}${to ? ` to ${to}` : ""}`, text),
  summary: words,
  approved_plan: reply,
  next_actions: (action) => <WithPositions text={action} />,
  noted_actions: words,
  plan: step,
  earlier_plan: step,
  done: ({ text }) => <PlanList items={[{ text, status: "completed" }]} />,
  latest_reply: reply,
  failures: (failure) => <Check check={failure} outcome="failed" />,
  earlier_failures: (failure) => <Check check={failure} outcome="failed" />,
  last_passed: (check) => <Check check={check} outcome="passed" />,
  also_passed: (check) => <Check check={check} outcome="passed" />,
  commits: words,
  pull_requests: reply,
  files_from: (source) => <p class="muted small">{describePart("files_from").line(source)}</p>,
  artifacts: ({ kind, path }) => under(kind, path),
  merges: ({ author, branch, text }) => under(`${author} merged ${branch}`, text),
  merged_findings: ({ branch, text, output }) => under(`On ${branch}`, [text, output].filter(Boolean).join("\n")),
  decisions: ({ by, merged_from, text }) => under(SPEAKERS[by] + (merged_from ? `, on ${merged_from}` : ""), text),
  dead_end: (command) => (
    <>
      <p class="muted small">Led nowhere</p>
      <Check check={command} />
    </>
  ),
  lessons: words,
  earlier_requests: words,
  agent_summary: reply,
  earlier_runs: ({ agent, date, ended, text }) => under(`${agentTitle(agent)}, ${date}, ${ended}`, text),
};

export function ItemBody<P extends Part>({ part, item }: { part: P; item: Items[P] }): VNode {
  return BODIES[part]?.(item) ?? <Words text={describePart(part).line(item).replace(/^- /, "")} />;
}
