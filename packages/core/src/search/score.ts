import { eventKey, type EventPlace, type Findings, type Match } from "./matches.ts";
import { PASSAGE_CHARS } from "./passages.ts";
import type { Query } from "./query.ts";
import type { Term } from "./terms.ts";

/** An event that matches, scored by its best passage. */
export interface Hit extends EventPlace {
  score: number;
  /** What each term adds to `score`. */
  termScores: Map<Term, number>;
  leads: boolean;
  /** Where its matching passages start, best first. */
  starts: number[];
}

// BM25's two constants.
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.6;
/** An event's first word tends to say whom or what it is about: a speaker, a subject, a tool. */
const LEAD_FACTOR = 2;
/** Enough that the very words asked for beat any other event that holds the same terms. */
const PHRASE_FACTOR = 3;
const MAX_PHRASE_PASSAGES = 200;

/** Best first, and of equals the latest. */
export function scoreEvents({ matches, weights, averageLength }: Findings): Hit[] {
  const scored = matches.map((match) => ({ match, ...bm25(match, weights, averageLength) }));
  scored.sort((a, b) => b.score - a.score || b.match.position - a.match.position || a.match.start - b.match.start);
  const hits = new Map<string, Hit>();
  for (const { match, score, termScores } of scored) {
    const { session_id, branch_id, position } = match;
    const key = eventKey(match);
    const hit = hits.get(key) ?? { session_id, branch_id, position, score, termScores, leads: false, starts: [] };
    hit.leads ||= match.leads;
    hit.starts.push(match.start);
    hits.set(key, hit);
  }
  return [...hits.values()];
}

export function leadFactor(hit: Hit | undefined): number {
  return hit?.leads ? LEAD_FACTOR : 1;
}

export function phraseFactor(hit: Hit | undefined, text: string, query: Query): number {
  return hit && phraseOffsets(hit, text, query).length > 0 ? PHRASE_FACTOR : 1;
}

/** Where the matching passages of `text` hold the query as it was typed. */
export function phraseOffsets(hit: Hit, text: string, query: Query): number[] {
  return hit.starts.slice(0, MAX_PHRASE_PASSAGES).flatMap((start) => {
    const index = text.slice(start, start + PASSAGE_CHARS).search(query.phrase);
    return index < 0 ? [] : [start + index];
  });
}

function bm25(match: Match, weights: Map<Term, number>, averageLength: number): Pick<Hit, "score" | "termScores"> {
  const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * match.length) / averageLength);
  const termScores = new Map<Term, number>();
  let score = 0;
  for (const term of new Set(match.terms)) {
    const repeats = match.terms.filter((other) => other === term).length;
    const termScore = ((weights.get(term) ?? 0) * repeats * (SATURATION + 1)) / (repeats + damping);
    termScores.set(term, termScore);
    score += termScore;
  }
  return { score, termScores };
}
