import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { ELLIPSIS, head } from "@agent-continuity/core/text/cut";
import { forTerminal } from "@agent-continuity/core/text/terminal";

/** `clipped` is set where the page holds less of the event than the store does. */
export type ShownEvent<T extends EventType = EventType> = LogEvent<T> & { clipped?: true };

const MAX_EVENT_CHARS = 60_000;
/** What a text keeps once the event has used up its room: enough for ids, names and times. */
const MIN_TEXT_CHARS = 200;
const MAX_ITEMS = 300;

/** An event cut to a size that the page can hold, with its colour codes and reordering marks made harmless. */
export function toShown(event: LogEvent): ShownEvent {
  let room = MAX_EVENT_CHARS;
  let isClipped = false;

  function clip(_key: string, value: unknown): unknown {
    if (Array.isArray(value) && value.length > MAX_ITEMS) {
      isClipped = true;
      return value.slice(0, MAX_ITEMS);
    }
    if (typeof value !== "string") return value;
    const kept = head(value, Math.max(room, MIN_TEXT_CHARS));
    room -= kept.length;
    isClipped ||= kept.length < value.length;
    return forTerminal(kept) + (kept.length < value.length ? ELLIPSIS : "");
  }

  // Through JSON, because a slice of a string would keep the whole string in memory.
  const shown = JSON.parse(JSON.stringify(event, clip)) as ShownEvent;
  return isClipped ? { ...shown, clipped: true } : shown;
}
