// The rows of an activity report, added up for charts.
import { tokensIn } from "@agent-continuity/core/activity/totals";
import { groupBy } from "@agent-continuity/core/group-by";
import type { DayActivity } from "@agent-continuity/core/wire/activity";

export type Dimension = "agent" | "user" | "model";
export type Measure = (row: DayActivity) => number;

export interface Share {
  name: string;
  value: number;
}

export const MEASURES = {
  Tokens: ({ usage }) => tokensIn(usage),
  "Output tokens": ({ usage }) => usage.output_tokens,
  Requests: ({ requests }) => requests,
  "Limits hit": ({ limits_hit }) => limits_hit,
} satisfies Record<string, Measure>;

export function sumOf(rows: DayActivity[], measure: Measure): number {
  return rows.reduce((sum, row) => sum + measure(row), 0);
}

/** The largest first, and none that is zero. */
export function sharesOf(rows: DayActivity[], by: Dimension, measure: Measure): Share[] {
  return groupBy(rows, (row) => [row[by]])
    .map((group) => ({ name: group[0][by] ?? "Not reported", value: sumOf(group, measure) }))
    .filter(({ value }) => value > 0)
    .sort((one, other) => other.value - one.value);
}

/** The reader's own midnights, from `count - 1` days ago to today. */
export function lastDays(count: number, now: Date): Date[] {
  return Array.from(
    { length: count },
    (_, index) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - (count - 1 - index)),
  );
}

export function dayOf(date: Date): string {
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

/** The top of an axis: round, and with a whole number at its half. */
export function axisTop(largest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(largest, 1)));
  return [1, 2, 3, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= largest && top % 2 === 0) ?? largest;
}
