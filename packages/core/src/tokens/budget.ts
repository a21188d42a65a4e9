import { printableJson } from "../text/terminal.ts";
import { countTokens } from "./count.ts";

export interface Budget {
  tokens: number;
  /** A second bound, in UTF-8 bytes. */
  bytes?: number | undefined;
}

/** What a client prints for a reply in the `json` format. */
export function printedJson(reply: unknown): string {
  return `${printableJson(reply)}\n`;
}

export function fitsBudget(printed: string, budget: Budget): boolean {
  if (budget.bytes !== undefined && utf8Length(printed) > budget.bytes) return false;
  return countTokens(printed) <= budget.tokens;
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The largest count up to `max` that fits, or 0. It looks near `max` first, and never returns a count that failed. */
export function largestFitting(max: number, fits: (count: number) => boolean): number {
  let failing = max + 1;
  let fitting = max;
  for (let step = 1; fitting > 0 && !fits(fitting); step *= 2) {
    failing = fitting;
    fitting = Math.max(0, fitting - step);
  }
  while (failing - fitting > 1) {
    const middle = Math.floor((fitting + failing) / 2);
    if (fits(middle)) fitting = middle;
    else failing = middle;
  }
  return fitting;
}
