import type { LogEvent } from "@agent-continuity/core/events/event";
import { editText } from "@agent-continuity/core/events/patch";
import { occasionRemark, outcomeRemark, placeRemark, usageRemark } from "@agent-continuity/core/events/remarks";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { fields } from "./fields.ts";
import { bold, dim } from "./style.ts";
import { oneLine } from "./table.ts";
import { relativeTime } from "./time.ts";

const HEADER = new Set(["position", "event_id", "branch_id", "run_id", "author", "at", "recorded_at", "hash", "type"]);
const INDENT = " ".repeat(8);

/** A heading, and under it what the event says. */
export function eventView(event: LogEvent): string {
  const byline = dim([oneLine(event.author), relativeTime(event.at), placeRemark(event)].filter(Boolean).join(", "));
  const heading = `${String(event.position).padStart(6)}  ${bold(oneLine(event.type))}  ${byline}`;
  const body = forTerminal(bodyOf(event)).trim();
  return body === "" ? heading : `${heading}\n${INDENT}${body.replaceAll("\n", `\n${INDENT}`)}`;
}

function bodyOf(event: LogEvent): string {
  switch (event.type) {
    case "message.user":
      return marked(occasionRemark(event), event.question ? `${event.question}\n→ ${textOf(event)}` : textOf(event));
    case "message.assistant":
      return textOf(event);
    case "plan.approved":
      return event.text;
    case "tool.called":
      return `${event.name} ${JSON.stringify(event.input)}`;
    case "tool.returned":
      return marked(outcomeRemark(event), [event.output, ...(event.edits ?? []).map(editText)].join("\n"));
    case "usage.reported":
      return event.model ? `${event.model}: ${usageRemark(event)}` : usageRemark(event);
    default:
      return fields(Object.fromEntries(Object.entries(event).filter(([name]) => !HEADER.has(name))));
  }
}

function textOf({ text, status }: LogEvent<"message.user" | "message.assistant">): string {
  return status === "partial" ? `${text} [partial]` : text;
}

function marked(remark: string | undefined, text: string): string {
  return remark === undefined ? text : `[${remark}] ${text}`;
}
