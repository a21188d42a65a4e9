export interface Row {
  measure: string;
  ours: string;
  other?: string;
  ratio?: number;
  target?: { atLeast: number } | { atMost: number };
}

/** A group of rows that share their set-up. `scale` is 1, or less for a run that only checks the harness. */
export type Group = (scale: number) => Promise<Row[]>;

export const perSecond = (rate: number): string => `${Math.round(rate).toLocaleString("en")}/s`;
export const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export const TABLE_HEAD = "| Measure | Ours | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|";

export function tableRow({ measure, ours, other = "", ratio, target }: Row): string {
  if (ratio === undefined || !target) return `| ${measure} | ${ours} | ${other} | | | |`;
  const [goal, isMet] =
    "atLeast" in target
      ? [`≥ ${target.atLeast}×`, ratio >= target.atLeast]
      : [`≤ ${target.atMost}×`, ratio <= target.atMost];
  return `| ${measure} | ${ours} | ${other} | ${ratio.toFixed(ratio < 10 ? 2 : 0)}× | ${goal} | ${isMet ? "yes" : "**no**"} |`;
}
