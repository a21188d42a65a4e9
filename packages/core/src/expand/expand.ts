import { type Findings, findMatches, matchOf, type PassageSource } from "../search/matches.ts";
import { passagesOf } from "../search/passages.ts";
import { parseQuery, type Query } from "../search/query.ts";
import { assertOnBranch, fillAround, fillWithOlder } from "./by-position.ts";
import { fillByQuery } from "./by-query.ts";
import type { CursorState } from "./cursor.ts";
import { advanceCursor, type Expanding, type Progress } from "./expanding.ts";
import { findLiteral } from "./literal.ts";
import { Page, type PageSize } from "./page.ts";
import type { Expansion } from "./print.ts";
import { spansHold } from "./spans.ts";

export interface ExpandRequest extends PageSize {
  query?: string | undefined;
  at?: number | undefined;
}

/** A branch, with what it inherits, up to a cursor's head. */
export interface History {
  read: Expanding["read"];
  /** `unsearched` counts the events that are not yet indexed, and were too many to scan. */
  search(query: Query): Promise<{ source: PassageSource; unsearched: number }>;
}

/** One packet of history that `cursor` has not shown, and the cursor that follows it. */
export async function expand(
  history: History,
  cursor: CursorState,
  request: ExpandRequest,
): Promise<{ expansion: Expansion; next: CursorState }> {
  const page = new Page(request);
  const progress = await fill({ page, cursor, read: history.read }, history, request);
  const { items, expansion } = page.finish();
  return { expansion, next: advanceCursor(cursor, items, progress) };
}

async function fill(expanding: Expanding, history: History, { query, at }: ExpandRequest): Promise<Progress> {
  if (at !== undefined) assertOnBranch(at, expanding.cursor);
  if (query?.trim()) {
    const parsed = parseQuery(query);
    await fillByQuery(expanding, parsed, await find(expanding, history, parsed, at));
    return {};
  }
  const position = at ?? expanding.cursor.unfinished;
  return position === null ? fillWithOlder(expanding) : fillAround(expanding, position);
}

async function find(expanding: Expanding, history: History, query: Query, at: number | undefined): Promise<Findings> {
  const { page, cursor } = expanding;
  if (query.keys.length === 0) return findLiteral(expanding, query, at);
  const { source, unsearched } = at === undefined ? await history.search(query) : await oneEvent(expanding, query, at);
  if (unsearched > 0) page.note(`${unsearched} events are not indexed yet, and were not searched.`);
  return findMatches(query, { ...source, isSpent: ({ position }) => spansHold(cursor.shown, position) });
}

async function oneEvent({ cursor, read }: Expanding, query: Query, at: number): ReturnType<History["search"]> {
  const events = await read([at]);
  const passages = events.flatMap((event) => passagesOf(event)).map((passage) => matchOf(passage, query, cursor));
  const sample = { passages, total: passages.length, complete: true };
  return { source: { sample, unindexed: [], lookUp: async () => [] }, unsearched: 0 };
}
