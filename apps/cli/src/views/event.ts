import type { LogEvent } from "@agent-continuity/core/events/event";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { fields } from "./fields.ts";
import { bold, dim } from "./style.ts";
import { oneLine } from "./table.ts";
import { relativeTime } from "./time.ts";

const HEADER = new Set(["position", "event_id", "branch_id", "run_id", "author", "at", "recorded_at", "hash", "type"]);
const INDENT = " ".repeat(8);

/** A heading, and under it what the event says. */
export function eventView(event: LogEvent): string {
  const byline = dim(`${oneLine(event.author)}, ${relativeTime(event.at)}`);
  const heading = `${String(event.position).padStart(6)}  ${bold(oneLine(event.type))}  ${byline}`;
  const body = forTerminal(bodyOf(event)).trim();
  return body === "" ? heading : `${heading}\n${INDENT}${body.replaceAll("\n", `\n${INDENT}`)}`;
}

function bodyOf(event: LogEvent): string {
  switch (event.type) {
    case "message.user":
    case "message.assistant":
      return event.status === "partial" ? `${event.text} [partial]` : event.text;
    case "tool.called":
      return `${event.name} ${JSON.stringify(event.input)}`;
    case "tool.returned":
      return event.exit_code ? `[exit ${event.exit_code}] ${event.output}` : event.output;
    default:
      return fields(Object.fromEntries(Object.entries(event).filter(([name]) => !HEADER.has(name))));
  }
}
