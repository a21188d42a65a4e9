// What `search` makes of the events that match, across sessions.
import { defuseMarks } from "../packet/marker.ts";
import { bestPlaces, type ExcerptRequest, quoteSpans, spanAround } from "./excerpt.ts";
import { type Kind, kindTerm } from "./kinds.ts";
import { distinctMatches, type Findings, findMatches, type PassageSource } from "./matches.ts";
import { holdsKey, type Key, narrowedTo, type Query } from "./query.ts";
import { type Hit, scoreEvents } from "./score.ts";

/** Code repeats a name many times over, and only the talk says why it is there. The very words asked for count more. */
const KIND_FACTORS: [Kind, number][] = [
  ["talk", 2],
  ["decision", 1.4],
];
export const RANKED_KINDS: Kind[] = KIND_FACTORS.map(([kind]) => kind);
const PLENTY = 50;
const WHOLE_CHARS = 300;
const REACH_CHARS = 80;
/** Each further hit from one session counts this much of the last, so that a long session cannot fill the list. */
const REPEAT_FACTOR = 0.8;

/** A word that is common in code would leave no room for the talk about it, which is then looked up by itself. */
export async function findOfKind(query: Query, source: PassageSource, kind: Kind | undefined): Promise<Findings> {
  if (kind) return findMatches(narrowedTo(query, kind), source);
  const all = await findMatches(query, source);
  const isPlentiful = (key: Key) => all.matches.filter(({ terms }) => holdsKey(terms, key)).length >= PLENTY;
  const crowded = query.keys.filter((key) => isPlentiful(key) && !isPlentiful([...key, kindTerm("talk")]));
  if (crowded.length === 0) return all;
  const talk = await findMatches(narrowedTo({ ...query, keys: crowded }, "talk"), source);
  return { ...all, matches: distinctMatches([...all.matches, ...talk.matches]) };
}

export function scoreByKind(findings: Findings): Hit[] {
  return scoreEvents(findings).map((hit) => {
    const factors = KIND_FACTORS.filter(([kind]) => hit.termScores.has(kindTerm(kind)));
    return { ...hit, score: factors.reduce((score, [, factor]) => score * factor, hit.score) };
  });
}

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
