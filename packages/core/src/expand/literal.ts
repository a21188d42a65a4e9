// A query such as `??` or "to be or not to be" has no terms, so the index cannot find it. Recent events are read.
import type { Findings, Match } from "../search/matches.ts";
import { passagesOf } from "../search/passages.ts";
import type { Query } from "../search/query.ts";
import { termOf } from "../search/terms.ts";
import { latestPositions } from "./by-position.ts";
import type { Expanding } from "./expanding.ts";
import { spansLeft } from "./spans.ts";

const MAX_EVENTS = 5000;
const MAX_MATCHES = 400;
/** Stands for the query as it was typed, so that its matches are ranked like any others. */
const LITERAL = termOf("the query itself");

/** Looks in the event `at`, or else back from the latest that was not shown. */
export async function findLiteral(expanding: Expanding, query: Query, at: number | undefined): Promise<Findings> {
  const { page, cursor, read } = expanding;
  const { session_id, branch_id } = cursor;
  const open = spansLeft(at === undefined ? [1, cursor.head + 1] : [at, at + 1], cursor.shown);
  const matches: Match[] = [];
  let before = cursor.head + 1;
  for (let eventsRead = 0; matches.length < MAX_MATCHES;) {
    const positions = latestPositions(open, before);
    if (positions.length === 0) break;
    if (eventsRead >= MAX_EVENTS) {
      page.note(`Punctuation and very common words are not indexed, so events before #${before} were not searched.`);
      break;
    }
    const events = await read(positions);
    for (const passage of events.flatMap((event) => passagesOf(event, (text) => query.phrase.test(text)))) {
      matches.push({ ...passage, session_id, branch_id, length: 1, terms: [LITERAL], leads: false });
    }
    before = events.at(-1)?.position ?? 0;
    eventsRead += events.length;
  }
  return { matches, weights: new Map([[LITERAL, 1]]), averageLength: 1 };
}
