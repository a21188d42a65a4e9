// An answer often lies beside the words of the question: in the reply to it, or in the output of a command.
import type { LogEvent } from "../events/event.ts";
import { type Hit, leadFactor } from "../search/score.ts";
import type { Term } from "../search/terms.ts";

/** The share of a term's score that passes to the events after a hit, and to those before it. */
const SHARES_AFTER = [0.65, 0.45, 0.25, 0.15];
const SHARES_BEFORE = [0.5, 0.35, 0.2, 0.15];
const SHARES = [
  { distance: 0, share: 1 },
  ...SHARES_AFTER.map((share, index) => ({ distance: index + 1, share })),
  ...SHARES_BEFORE.map((share, index) => ({ distance: -index - 1, share })),
];

/** After so long a silence, the talk has probably moved on. */
const PAUSE_MS = 60 * 60 * 1000;
const SHARE_ACROSS_PAUSE = 0.2;

export function isPause(first: string, second: string): boolean {
  return Math.abs(Date.parse(first) - Date.parse(second)) > PAUSE_MS;
}

/** Usage is recorded between any two events, and puts no distance between them. */
export function gapsAmong(events: readonly LogEvent[]): Set<number> {
  return new Set(events.flatMap(({ type, position }) => (type === "usage.reported" ? position : [])));
}

export function neighbourOf(position: number, distance: number, gaps?: ReadonlySet<number>): number {
  let neighbour = position;
  for (let left = Math.abs(distance); left > 0; left -= gaps?.has(neighbour) ? 0 : 1) neighbour += Math.sign(distance);
  return neighbour;
}

/** The positions that a hit lends score to, its own among them. */
export function positionsAround({ position }: Hit): number[] {
  return SHARES.map(({ distance }) => position + distance);
}

/**
 * Each term counts once, at the best that the event or a neighbour has of it, so that an exchange which covers the
 * whole query beats one that repeats a word of it. An event of unknown time counts as close to its neighbours.
 */
export function relevanceAt(
  position: number,
  hits: Map<number, Hit>,
  times?: Map<number, string>,
  gaps?: ReadonlySet<number>,
): number {
  const best = new Map<Term, number>();
  const time = times?.get(position);
  for (const { distance, share } of SHARES) {
    const hit = hits.get(neighbourOf(position, -distance, gaps));
    if (!hit) continue;
    const hitTime = times?.get(hit.position);
    const passed = time && hitTime && isPause(time, hitTime) ? share * SHARE_ACROSS_PAUSE : share;
    for (const [term, score] of hit.termScores) best.set(term, Math.max(best.get(term) ?? 0, score * passed));
  }
  let relevance = 0;
  for (const score of best.values()) relevance += score;
  return relevance * leadFactor(hits.get(position));
}
