import type { EventType, LogEvent } from "../events/event.ts";
import { occasionRemark, outcomeRemark, placeRemark, usageRemark } from "../events/remarks.ts";
import { defuseMarks } from "../packet/marker.ts";
import { eventText } from "../search/event-text.ts";
import { quoteSpans } from "../search/excerpt.ts";
import { cutText } from "../text/cut.ts";
import { forTerminal } from "../text/terminal.ts";
import { isPause } from "./relevance.ts";
import { type TextSpan, spansLeft } from "./spans.ts";

/** An event, and the parts of its text to show. */
export interface Item {
  event: LogEvent;
  text: string;
  spans: TextSpan[];
}

const LABELS: Partial<Record<EventType, string>> = {
  "message.user": "user",
  "message.assistant": "assistant",
  "tool.called": "tool call",
  "tool.returned": "tool output",
  "plan.updated": "plan",
  "plan.approved": "approved plan",
  "context.compacted": "summary",
  "usage.reported": "usage",
  "checkpoint.noted": "checkpoint",
  "handoff.offered": "handoff",
  "handoff.answered": "handoff",
  "branch.merged": "merge",
  "artifact.added": "artifact",
};
const MAX_NAME_CHARS = 24;

/** All of an event but the offsets that were `shown`. */
export function itemOf(event: LogEvent, shown: readonly TextSpan[] = []): Item {
  const text = eventText(event);
  return { event, text, spans: spansLeft([0, text.length], shown) };
}

export function charsOf({ spans }: Item): number {
  return spans.reduce((sum, [start, end]) => sum + end - start, 0);
}

/**
 * One string an item, in the order of the log: `#12 2026-03-01 14:05 user: text`. Framing takes tokens from the
 * history, so a time is given only after a pause, and authors only where there are several.
 */
export function describeItems(items: readonly Item[]): string[] {
  const ordered = items.toSorted((a, b) => a.event.position - b.event.position);
  const namesAuthors = new Set(items.map(({ event }) => event.author)).size > 1;
  return ordered.map((item, index) => {
    const previous = ordered[index - 1]?.event;
    const time = timeAfter(previous, item.event);
    const author = namesAuthors && previous?.author !== item.event.author ? authorOf(item.event) : "";
    return describeItem(item, time, author);
  });
}

export function describeItem(item: Item, time = "", author = ""): string {
  const { event, text, spans } = item;
  const heading = [`#${event.position}`, time, labelOf(item), author].filter(Boolean).join(" ");
  const quote = quoteSpans(text, spans);
  return defuseMarks(forTerminal(quote ? `${heading}: ${quote}` : heading));
}

/** In UTC, without the year or the date that it shares with `previous`. Midnight stands for a date with no time. */
export function timeAfter(previous: LogEvent | undefined, { at }: LogEvent): string {
  if (previous && !isPause(previous.at, at)) return "";
  const [date = "", clock = ""] = new Date(at).toISOString().slice(0, 16).split("T");
  const earlier = previous ? new Date(previous.at).toISOString() : "";
  if (earlier.startsWith(date)) return clock;
  const day = earlier.startsWith(date.slice(0, 4)) ? date.slice(5) : date;
  return clock === "00:00" ? day : `${day} ${clock}`;
}

export function authorOf({ author }: LogEvent): string {
  return `(${cutText(author, MAX_NAME_CHARS)})`;
}

function labelOf(item: Item): string {
  const label = LABELS[item.event.type] ?? item.event.type;
  return [label, remarkOn(item), placeRemark(item.event)].filter(Boolean).join(", ");
}

function remarkOn({ event, spans }: Item): string | undefined {
  // A call's text starts with the tool's name, which an excerpt leaves out.
  if (event.type === "tool.called" && spans[0]?.[0] !== 0) return cutText(event.name, MAX_NAME_CHARS);
  if (event.type === "run.started") return cutText(event.agent, MAX_NAME_CHARS);
  if (event.type === "tool.returned") return outcomeRemark(event);
  if (event.type === "usage.reported") return usageRemark(event);
  if (event.type === "message.user" && event.occasion) return occasionRemark(event);
  return "status" in event && event.status !== "completed" ? event.status : undefined;
}
