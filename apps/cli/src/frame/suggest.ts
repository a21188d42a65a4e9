import { distance } from "fastest-levenshtein";

function nearest(typed: string, candidates: string[]): string | undefined {
  const clipped = typed.slice(0, 100);
  const gap = (candidate: string) =>
    clipped.length > 3 && candidate.includes(clipped) ? 1 : distance(clipped, candidate);
  return candidates
    .toSorted((a, b) => gap(a) - gap(b))
    .find((candidate) => gap(candidate) <= Math.max(2, clipped.length / 2.5));
}

/** A question to add to a message, if one of the candidates is close to what was typed. */
export function suggest(typed: string, candidates: string[]): string {
  const meant = nearest(typed, candidates);
  return meant === undefined ? "" : ` Did you mean ${meant}?`;
}
