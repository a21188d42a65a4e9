import type { LogEvent } from "../events/event.ts";
import type { CursorState } from "./cursor.ts";
import { charsOf, type Item, itemOf } from "./items.ts";
import type { Page } from "./page.ts";
import { mergeSpans, type TextSpan, spansOf } from "./spans.ts";

/** One `expand` under way. */
export interface Expanding {
  page: Page;
  cursor: CursorState;
  /**
   * The events at these positions, most wanted first, in the same order. To bound its memory it may stop early, but
   * never before the first.
   */
  read: (positions: number[]) => Promise<LogEvent[]>;
}

/** What a way of filling the page has to tell the next cursor, beside the items. */
export interface Progress {
  /** Positions that hold nothing to show. */
  passed?: number[];
  opened?: number;
}

export function advanceCursor(cursor: CursorState, items: Item[], { passed = [], opened }: Progress): CursorState {
  const excerpts: Record<number, TextSpan[]> = { ...cursor.excerpts };
  const finished = [...passed];
  for (const { event, spans } of items) {
    const shown = mergeSpans([...(excerpts[event.position] ?? []), ...spans]);
    if (charsOf(itemOf(event, shown)) > 0) excerpts[event.position] = shown;
    else finished.push(event.position);
  }
  for (const position of finished) delete excerpts[position];
  return {
    ...cursor,
    shown: mergeSpans([...cursor.shown, ...spansOf(finished)]),
    excerpts,
    unfinished: opened !== undefined && opened in excerpts ? opened : null,
  };
}
