/** A stretch of time, in epoch milliseconds. One that still lasts has no `toMs`. */
export interface TimeSpan {
  fromMs: number;
  toMs?: number | undefined;
}

export function spanAround(spans: readonly TimeSpan[], atMs: number): TimeSpan | undefined {
  return spans.find(({ fromMs, toMs = Infinity }) => fromMs <= atMs && atMs <= toMs);
}

export function overlaps(spans: readonly TimeSpan[], fromMs: number, toMs: number): boolean {
  return spans.some((span) => span.fromMs <= toMs && fromMs <= (span.toMs ?? Infinity));
}

/** A later span replaces the one that starts with it. */
export function joinSpans(...lists: (readonly TimeSpan[] | undefined)[]): TimeSpan[] {
  return [...new Map(lists.flatMap((spans = []) => spans.map((span) => [span.fromMs, span]))).values()];
}
