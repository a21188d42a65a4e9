import { eventText, isHistory } from "../search/event-text.ts";
import { bestPlaces, spanAround } from "../search/excerpt.ts";
import type { Findings } from "../search/matches.ts";
import type { Query } from "../search/query.ts";
import { type Hit, phraseFactor, scoreEvents } from "../search/score.ts";
import type { Expanding } from "./expanding.ts";
import { type Item, itemOf } from "./items.ts";
import type { Page } from "./page.ts";
import { gapsAmong, positionsAround, relevanceAt } from "./relevance.ts";
import { mergeSpans, type TextSpan, spansHold, spansLeft } from "./spans.ts";

/** About twice as many events are read as the budget is likely to hold. */
const TOKENS_PER_CANDIDATE = 16;
const MIN_CANDIDATES = 60;
const MAX_CANDIDATES = 4000;
/** The share of the budget up to which a match is shown whole, and its least in tokens. */
const WHOLE_MESSAGE = { share: 1 / 3, tokens: 200 };
const WHOLE_OTHER = { share: 1 / 12, tokens: 100 };
/** A neighbour that is too long is shown by its start. */
const NEIGHBOUR_TOKENS = 60;
/** How far an excerpt reaches around a match, in characters, and how many places it shows: the first that fits. */
const EXCERPTS = [
  { reach: 100, places: 3 },
  { reach: 100, places: 1 },
  { reach: 30, places: 1 },
  { reach: 8, places: 1 },
];
/** So many misfits in a row mean that the page is as good as full. */
const MAX_MISFITS = 12;

/** Fills the page with the events most relevant to the query: short ones whole, long ones around their matches. */
export async function fillByQuery(expanding: Expanding, query: Query, findings: Findings): Promise<void> {
  const { page, cursor, read } = expanding;
  const hits = new Map(scoreEvents(findings).map((hit) => [hit.position, hit]));
  const events = await read(shortlist(expanding, hits));
  const times = new Map(events.map(({ position, at }) => [position, at]));
  const gaps = gapsAmong(events);
  const ranked = events.filter(isHistory).map((event) => {
    const hit = hits.get(event.position);
    return {
      event,
      hit,
      score: relevanceAt(event.position, hits, times, gaps) * phraseFactor(hit, eventText(event), query),
    };
  });

  let misfits = 0;
  for (const { event, hit } of ranked.sort((a, b) => b.score - a.score)) {
    if (page.isFull || misfits >= MAX_MISFITS) return;
    const shown = cursor.excerpts[event.position] ?? [];
    const item = itemOf(event, shown);
    const places = (): number[] => (hit ? bestPlaces({ ...findings, text: item.text, hit, query, shown }) : []);
    const added = shown.length > 0 ? addExcerpt(page, item, places(), shown) : addNew(page, item, places);
    if (added) misfits = 0;
    else if (shown.length === 0) misfits += 1;
  }
}

/** The positions worth reading, by what the index alone can tell. */
function shortlist({ page, cursor }: Expanding, hits: Map<number, Hit>): number[] {
  const count = Math.min(MAX_CANDIDATES, Math.max(MIN_CANDIDATES, page.budgetTokens / TOKENS_PER_CANDIDATE));
  const isOpen = (position: number): boolean =>
    position >= 1 && position <= cursor.head && !spansHold(cursor.shown, position);
  const best = [...hits.values()].filter(({ position }) => isOpen(position)).slice(0, count * 3);
  return [...new Set(best.flatMap(positionsAround))]
    .filter(isOpen)
    .map((position) => ({ position, relevance: relevanceAt(position, hits), seen: position in cursor.excerpts }))
    .sort((a, b) => Number(a.seen) - Number(b.seen) || b.relevance - a.relevance || b.position - a.position)
    .slice(0, count)
    .map(({ position }) => position);
}

function addNew(page: Page, item: Item, findPlaces: () => number[]): boolean {
  const whole = item.event.type.startsWith("message.") ? WHOLE_MESSAGE : WHOLE_OTHER;
  if (page.add(item, Math.max(whole.tokens, whole.share * page.budgetTokens))) return true;
  // A short event that does not fit is better left whole for the next packet.
  if (item.text.length < whole.tokens * 2 && !page.isEmpty) return false;
  const places = findPlaces();
  if (places.length > 0) return addExcerpt(page, item, places, []);
  return page.hasRoomFor(NEIGHBOUR_TOKENS) && page.addStart(item, NEIGHBOUR_TOKENS);
}

function addExcerpt(page: Page, item: Item, offsets: number[], shown: TextSpan[]): boolean {
  if (offsets.length === 0) return false;
  return EXCERPTS.slice(0, page.isEmpty ? undefined : 2).some(({ reach, places }) => {
    const around: TextSpan[] = [];
    for (const offset of offsets) {
      if (around.length < places && !spansHold(around, offset)) around.push(spanAround(item.text, offset, reach));
    }
    return page.add({ ...item, spans: mergeSpans(around).flatMap((span) => spansLeft(span, shown)) });
  });
}
