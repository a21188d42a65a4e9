// What `search` makes of the events that match, across sessions.
import { defuseMarks } from "../packet/marker.ts";
import { bestPlaces, type ExcerptRequest, quoteSpans, spanAround } from "./excerpt.ts";

const WHOLE_CHARS = 300;
const REACH_CHARS = 80;
/** Each further hit from one session counts this much of the last, so that a long session cannot fill the list. */
const REPEAT_FACTOR = 0.8;

/** A short text whole, or the lines around its best match. */
export function snippetOf(request: Omit<ExcerptRequest, "shown">): string {
  const { text, hit } = request;
  if (text.length <= WHOLE_CHARS) return defuseMarks(text);
  const offset = bestPlaces({ ...request, shown: [] })[0] ?? hit.starts[0] ?? 0;
  return defuseMarks(quoteSpans(text, [spanAround(text, offset, REACH_CHARS)]));
}

export function bestAcrossSessions<T extends { session_id: string; score: number }>(hits: T[], count: number): T[] {
  const factors = new Map<string, number>();
  const discounted = hits
    .toSorted((a, b) => b.score - a.score)
    .map((hit) => {
      const factor = factors.get(hit.session_id) ?? 1;
      factors.set(hit.session_id, factor * REPEAT_FACTOR);
      return { hit, score: hit.score * factor };
    });
  return discounted
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ hit }) => hit);
}
