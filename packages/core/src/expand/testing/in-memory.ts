import type { LogEvent } from "../../events/event.ts";
import { matchOf, SAMPLE_PASSAGES } from "../../search/matches.ts";
import { passagesOf } from "../../search/passages.ts";
import { holdsKey, type Key } from "../../search/query.ts";
import { CURSOR_PLACEHOLDER, type CursorState, startCursor } from "../cursor.ts";
import { expand, type ExpandRequest, type History } from "../expand.ts";
import { printExpansion } from "../print.ts";

/** `expand` over events held in memory, whose positions start at 1. */
export function expander(events: LogEvent[]) {
  const start = startCursor({ session_id: "sess", branch_id: "br", head: events.length });
  const passages = events.flatMap((event) => passagesOf(event));
  const history: History = {
    read: async (positions) => positions.map((position) => events[position - 1]!),
    search: async (query) => {
      const all = passages.map((passage) => matchOf(passage, query, start));
      const sample = {
        passages: all.slice(-SAMPLE_PASSAGES),
        total: all.length,
        complete: all.length <= SAMPLE_PASSAGES,
      };
      const lookUp = async (keys: Key[], limit: number) =>
        keys.flatMap((key) => all.filter(({ terms }) => holdsKey(terms, key)).slice(0, limit));
      return { source: { sample, unindexed: [], lookUp }, unsearched: 0 };
    },
  };
  return async (options: Partial<ExpandRequest> = {}, cursor: CursorState = start) => {
    const request = { budget_tokens: 1600, format: "json" as const, ...options };
    const { expansion, next } = await expand(history, cursor, request);
    return { ...expansion, next, printed: printExpansion(expansion, CURSOR_PLACEHOLDER, request.format) };
  };
}
