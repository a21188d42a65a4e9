import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { intentOf } from "@agent-continuity/core/events/intent";
import type { FileEdit } from "@agent-continuity/core/events/run-bodies";
import { cutMiddle } from "@agent-continuity/core/text/cut";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { diffOfEdits } from "../diff/edits.ts";
import { countLines, type LineCounts } from "../diff/file-diff.ts";

export type ShownEvent<T extends EventType = EventType> = LogEvent<T> & {
  /** Whether the page holds less of the event than the store does. */
  clipped?: boolean;
  /** Of its edits, as they were before any cut. */
  lineCounts?: LineCounts;
};

const MAX_EVENT_CHARS = 60_000;
/** What a text keeps once the event has used up its room: enough for ids, names, paths and times. */
const MIN_TEXT_CHARS = 400;
const MAX_ITEMS = 300;
/** The timeline says how long these are. */
const COUNTED_LISTS = ["changed_files", "changes", "remainders"];

/** An event cut to a size that the page can hold hundreds of. A text keeps its end, where a test run has its verdict. */
export function toShown(event: LogEvent): ShownEvent {
  let room = MAX_EVENT_CHARS;
  let isClipped = false;
  function clip(key: string, value: unknown): unknown {
    if (Array.isArray(value) && value.length > MAX_ITEMS && !COUNTED_LISTS.includes(key)) {
      isClipped = true;
      return value.slice(0, MAX_ITEMS);
    }
    if (typeof value !== "string") return value;
    const kept = cutMiddle(value, Math.max(room, MIN_TEXT_CHARS));
    room -= kept.length;
    isClipped ||= kept !== value;
    return kept;
  }
  const edits = editsOf(event);
  return { ...harmless(event, clip), clipped: isClipped, lineCounts: edits && countLines(diffOfEdits(edits)) };
}

/** A copy without colour codes and reordering marks. Through JSON, because a slice would keep its whole string in memory. */
export function harmless(event: LogEvent, cut = (_key: string, value: unknown): unknown => value): ShownEvent {
  const json = JSON.stringify(event, (key, value) => {
    const kept = cut(key, value);
    return typeof kept === "string" ? forTerminal(kept) : kept;
  });
  return JSON.parse(json) as ShownEvent;
}

export function editsOf(event: LogEvent): FileEdit[] | undefined {
  if (event.type === "tool.returned") return event.edits;
  const intent = event.type === "tool.called" ? intentOf(event) : null;
  return intent?.kind === "edit" ? intent.edits : undefined;
}
