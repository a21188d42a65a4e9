/** The whole numbers from `start` up to, but not including, `end`: positions on a branch, or offsets in a text. */
export type TextSpan = readonly [start: number, end: number];

/** The same numbers as the fewest spans, in order. */
export function mergeSpans(spans: readonly TextSpan[]): TextSpan[] {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) merged.push([start, end]);
  }
  return merged;
}

export function spansOf(numbers: readonly number[]): TextSpan[] {
  return mergeSpans(numbers.map((number) => [number, number + 1]));
}

export function spansHold(spans: readonly TextSpan[], number: number): boolean {
  return spans.some(([start, end]) => start <= number && number < end);
}

/** What is left of `whole` without the merged spans `taken`. */
export function spansLeft(whole: TextSpan, taken: readonly TextSpan[]): TextSpan[] {
  const left: TextSpan[] = [];
  let from = whole[0];
  for (const [start, end] of taken) {
    left.push([from, Math.min(start, whole[1])]);
    from = Math.max(from, end);
  }
  left.push([from, whole[1]]);
  return left.filter(([start, end]) => start < end);
}
