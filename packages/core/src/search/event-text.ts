import type { LogEvent } from "../events/event.ts";

/** What an event says, as it is searched and shown. Bookkeeping says nothing, and neither do usage and snapshots. */
export function eventText(event: LogEvent): string {
  switch (event.type) {
    case "message.user":
      return event.question ? `Asked: ${event.question}\nAnswered: ${event.text}` : event.text;
    case "message.assistant":
    case "plan.approved":
      return event.text;
    case "tool.called":
      return `${event.name} ${plainValue(event.input)}`.trimEnd();
    case "tool.returned":
      return lines([event.output, ...(event.edits ?? []).map(({ before }) => before && `Was: ${before}`)]);
    case "plan.updated":
      return lines(event.items.map(({ id = "", text, status = "pending" }) => `[${status}] ${text ?? `item ${id}`}`));
    case "context.compacted":
      return event.summary;
    case "checkpoint.noted":
      return lines([event.summary, event.goal, ...(event.rules ?? []), ...event.decisions, ...event.next_actions]);
    case "branch.merged":
    case "handoff.offered":
      return event.note ?? "";
    case "handoff.answered":
      return lines([`The handoff was ${event.answer}.`, event.note]);
    case "run.finished":
      return event.detail ?? "";
    case "artifact.added":
      return lines([`${event.kind} ${event.path}`, plainValue(event.meta)]);
    case "session.created":
      return event.kind === "note" ? "" : event.title;
    case "session.renamed":
      return event.title;
    default:
      return "";
  }
}

/** Whether `expand` offers it unasked. A title names the session, and is no part of its story. */
export function isHistory(event: LogEvent): boolean {
  return !event.type.startsWith("session.") && /\S/.test(eventText(event));
}

/** JSON without its quotes and escapes, which would cost tokens and glue an `\n` to the next word. */
export function plainValue(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(plainValue).join(" ");
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  return lines(Object.entries(value).map(([key, field]) => `${key}: ${plainValue(field)}`));
}

function lines(texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
