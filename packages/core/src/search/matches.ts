// Gathers a bounded set of passages to rank, however long the history is. The newest passages are read whatever they
// hold, and show which keys are common. Rare keys are then looked up one by one, and common ones only together.
import type { Passage } from "./passages.ts";
import { distinctKeys, holdsKey, type Key, type Query } from "./query.ts";
import type { Term } from "./terms.ts";

/** Where an event was written. */
export interface EventPlace {
  session_id: string;
  branch_id: string;
  position: number;
}

/** A passage as one query sees it: `terms` holds only the query's. */
export interface Match extends Passage, EventPlace {
  /** Whether the event's first word is one of the query's. */
  leads: boolean;
}

export interface Sample {
  /** The newest passages, matching or not. */
  passages: Match[];
  /** About how many there are in all. */
  total: number;
  /** Whether the sample is all there is. */
  complete: boolean;
}

/** The passages that one search may see. */
export interface PassageSource {
  sample: Sample;
  /** Matches that are in neither the sample nor the index. */
  unindexed: Match[];
  /** For each key, at most `limit` indexed passages that hold it. */
  lookUp(keys: Key[], limit: number): Promise<Match[]>;
  /** Whether a match is of no more use, having been shown. */
  isSpent?(match: Match): boolean;
}

export interface Findings {
  matches: Match[];
  /** Each term's weight in the query, times its rarity. */
  weights: Map<Term, number>;
  averageLength: number;
}

export const SAMPLE_PASSAGES = 500;
/** A key is common when more passages than this hold it. */
export const MAX_PER_KEY = 400;
const MAX_PER_LOOKUP = 3200;
const MAX_KEYS = 64;
/** A key with fewer holders in the sample may just be the topic of the hour, so it is always looked up. */
const MIN_SAMPLED = 50;
const MAX_PAIRED_KEYS = 4;

export function matchOf(passage: Passage, query: Query, place: Omit<EventPlace, "position">): Match {
  const terms = passage.terms.filter((term) => query.weights.has(term));
  const leads = passage.start === 0 && terms[0] === passage.terms[0];
  return { ...passage, session_id: place.session_id, branch_id: place.branch_id, terms, leads };
}

export async function findMatches(query: Query, source: PassageSource): Promise<Findings> {
  const { sample } = source;
  const older = sample.complete ? [] : await lookUpOlder(query, source);
  const seen = distinctMatches([...sample.passages, ...source.unindexed, ...older]);
  const lengths = (sample.passages.length > 0 ? sample.passages : seen).map(({ length }) => length);
  return {
    matches: seen.filter(({ terms }) => query.keys.some((key) => holdsKey(terms, key))),
    weights: weighByRarity(query, seen, sample),
    averageLength: lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1,
  };
}

async function lookUpOlder(query: Query, source: PassageSource): Promise<Match[]> {
  const { sample } = source;
  const fresh = sample.passages.filter((match) => !source.isSpent?.(match));
  const isRare = (key: Key): boolean => {
    const sampled = holders(fresh, key);
    return sampled < MIN_SAMPLED || estimate(sampled, sample) <= MAX_PER_KEY;
  };
  const lookUp = async (keys: Key[]): Promise<Match[]> => (keys.length > 0 ? source.lookUp(keys, limitFor(keys)) : []);

  const keys = rarestFirst(query.keys, sample.passages).slice(0, MAX_KEYS);
  const rare = keys.filter(isRare);
  const found = distinctMatches(await lookUp(rare));
  const common = keys.filter((key) => !rare.includes(key) || holders(found, key) >= limitFor(rare));
  return [...found, ...(await lookUp(combinations(common).filter(isRare)))];
}

function limitFor(keys: Key[]): number {
  return Math.min(MAX_PER_KEY, Math.floor(MAX_PER_LOOKUP / keys.length));
}

/** All the keys at once, and each pair of the first few. */
function combinations(keys: Key[]): Key[] {
  if (keys.length < 2) return [];
  const paired = keys.slice(0, MAX_PAIRED_KEYS);
  const pairs = paired.flatMap((first, index) => paired.slice(index + 1).map((second) => [...first, ...second]));
  return distinctKeys([keys.flat(), ...pairs]);
}

function rarestFirst(keys: Key[], passages: Match[]): Key[] {
  const counted = keys.map((key) => ({ key, count: holders(passages, key) }));
  return counted.sort((a, b) => a.count - b.count).map(({ key }) => key);
}

function weighByRarity(query: Query, seen: Match[], sample: Sample): Map<Term, number> {
  const total = Math.max(sample.total, seen.length);
  const inSeen = countTerms(seen);
  const inSample = countTerms(sample.passages);
  return new Map(
    [...query.weights].map(([term, weight]) => {
      const met = inSeen.get(term) ?? 0;
      const count = met < MIN_SAMPLED ? met : Math.max(met, estimate(inSample.get(term) ?? 0, sample));
      return [term, weight * Math.log(1 + (total - count + 0.5) / (count + 0.5))];
    }),
  );
}

/** How many passages in all are like the `sampled` ones. */
function estimate(sampled: number, sample: Sample): number {
  return (sampled * sample.total) / Math.max(sample.passages.length, SAMPLE_PASSAGES);
}

function holders(matches: Match[], key: Key): number {
  return matches.filter(({ terms }) => holdsKey(terms, key)).length;
}

function countTerms(matches: Match[]): Map<Term, number> {
  const counts = new Map<Term, number>();
  for (const { terms } of matches) for (const term of new Set(terms)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

export function distinctMatches(matches: Match[]): Match[] {
  const named = matches.map((match) => [`${eventKey(match)} ${match.start}`, match] as const);
  return [...new Map(named).values()];
}

export function eventKey({ session_id, branch_id, position }: EventPlace): string {
  return `${session_id} ${branch_id} ${position}`;
}
