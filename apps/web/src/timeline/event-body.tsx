import { occasionRemark } from "@agent-continuity/core/events/remarks";
import type { VNode } from "preact";
import { Agent, agentTitle } from "../parts/agent.tsx";
import { Badge } from "../parts/badges.tsx";
import { PlanList } from "../parts/plan-list.tsx";
import { Reset, Time } from "../parts/time.tsx";
import { isLimit, STOP_REASONS } from "../parts/wording.ts";
import { useScope } from "../session/scope.ts";
import { Marked } from "../text/marked.tsx";
import { type Fold, Prose } from "../text/prose.tsx";
import { detailOf, type PlainEvent, sentenceOf } from "./sentences.ts";
import type { ShownEvent } from "./shown-event.ts";

type MessageEvent = ShownEvent<"message.user" | "message.assistant">;

interface Props<Event> {
  event: Event;
  agent?: string;
  fold: Fold;
}

/** Agents write Markdown. The other details are people's notes. */
const BY_AGENTS = ["context.compacted", "plan.approved"];
const ENDINGS = { completed: "Run completed", partial: "Run stopped", failed: "Run failed" };

export function EventBody({
  event,
  ...rest
}: Props<PlainEvent | MessageEvent | ShownEvent<"run.started" | "run.finished">>): VNode {
  const { branches } = useScope();
  if (event.type === "message.user" || event.type === "message.assistant") return <Message event={event} {...rest} />;
  if (event.type === "run.started") return <RunStart event={event} />;
  if (event.type === "run.finished") return <RunEnd event={event} />;
  const detail = detailOf(event);
  return (
    <>
      <p class="remark">
        <Marked text={sentenceOf(event, branches)} />
      </p>
      {event.type === "plan.updated" && <PlanList items={event.items} />}
      {detail && <Prose text={detail} isMarkdown={BY_AGENTS.includes(event.type)} fold={rest.fold} />}
    </>
  );
}

function Message({ event, agent, fold }: Props<MessageEvent>): VNode {
  const words = event.type === "message.user" ? event : undefined;
  return (
    <div class="message">
      <p class="byline">
        <bdi>{event.type === "message.user" ? event.author : agentTitle(agent ?? "Agent")}</bdi>
        {words?.occasion && <Badge>{occasionRemark(words)}</Badge>}
        {event.status === "partial" && <Badge tone="warning">Cut short</Badge>}
      </p>
      {words?.question && (
        <p class="remark">
          <Marked text={words.question} />
        </p>
      )}
      <Prose text={event.text} isMarkdown fold={fold} />
    </div>
  );
}

function RunStart({ event }: { event: ShownEvent<"run.started"> }): VNode {
  return (
    <h2 class="run-start">
      <Agent agent={event.agent} user={event.author} />
      {event.author_claimed && <Badge>Author claimed by another store</Badge>}
      <span class="muted small">
        {[event.model, event.git_branch].filter(Boolean).map((fact) => `${fact} · `)}
        <Time at={event.at} as="full" />
      </span>
    </h2>
  );
}

function RunEnd({ event }: { event: ShownEvent<"run.finished"> }): VNode {
  const { status, stop_reason, detail, resets_at } = event;
  return (
    <p class="remark">
      {ENDINGS[status]}{" "}
      {stop_reason && <Badge tone={isLimit(stop_reason) ? "warning" : "plain"}>{STOP_REASONS[stop_reason]}</Badge>}{" "}
      {detail && <Marked text={detail} />}{" "}
      {resets_at && (
        <>
          <Reset at={resets_at} />
        </>
      )}
    </p>
  );
}
