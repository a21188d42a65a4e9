import { diffArrays } from "diff";
import type { Source } from "../wire/edits.ts";
import { type Line, likelyStarts, lineOf, splitLines } from "./lines.ts";

export interface Row extends Line {
  mark: "kept" | "added" | "removed";
  /** It is added, or else an equal line beside the change is. */
  isUnsure?: boolean;
}

/** One stretch of a file as a tool call left it, with whatever is known of the lines around it. */
export interface Hunk {
  source: Source;
  evidence: "edit" | "recorded_work";
  rows: Row[];
  /** Set if it was written to another file: the lines that are still there, and so have not moved here. */
  elsewhere?: ReadonlySet<string> | undefined;
}

/** They stand for the ends of a file. No line's essence has a space. */
export const FILE_START: Row = { text: "", essence: "start of file", mark: "kept" };
export const FILE_END: Row = { text: "", essence: "end of file", mark: "kept" };

/** The search for the shortest diff takes the square of this. */
const MAX_DIFFERENCES = 2000;

export function keptRows(texts: readonly string[]): Row[] {
  return marked("kept", texts.map(lineOf));
}

export function asWholeFile(rows: Row[]): Row[] {
  return [FILE_START, ...rows, FILE_END];
}

export function diffRows(before: readonly string[], after: readonly string[]): Row[] {
  // Spacing is set aside only afterwards, since it is what tells one `}` from the next.
  const exact = compare(before.map(lineOf), after.map(lineOf), "text");
  for (const change of changesIn(exact).reverse()) {
    const own = change.flatMap((index) => exact[index] ?? []);
    const [removed, added] = [own.filter(({ mark }) => mark === "removed"), own.filter(({ mark }) => mark === "added")];
    if (removed.length === 0 || added.length === 0) continue;
    exact.splice(change[0] ?? 0, own.length, ...compare(removed, added, "essence"));
  }
  for (const change of changesIn(exact)) settle(exact, change);
  return exact;
}

/** Of the rows that lead to some text, those that one of the `earlier` texts had. */
export function alreadyIn(earlier: readonly string[], rows: readonly Row[]): Set<Row> {
  const present = (all: readonly Row[]) => all.filter(({ mark }) => mark !== "removed");
  const own = present(rows);
  const texts = own.map(({ text }) => text);
  const others = earlier.map((text) => present(diffRows(splitLines(text), texts)));
  return new Set(own.filter((_, index) => others.some((other) => other[index]?.mark === "kept")));
}

function compare(old: Line[], now: Line[], by: keyof Line): Row[] {
  const comparator = (one: Line, other: Line) => one[by] === other[by];
  const parts = old.length > 0 && diffArrays(old, now, { comparator, maxEditLength: MAX_DIFFERENCES });
  if (parts) {
    return parts.flatMap(({ added, removed, value }) => marked(added ? "added" : removed ? "removed" : "kept", value));
  }
  const known = new Set(old.map(({ essence }) => essence));
  return now.map((line) => ({ ...line, mark: known.has(line.essence) ? "kept" : "added" }));
}

/** An insertion that ends as the text above it does could as well stand higher up, and likewise lower down. */
function settle(rows: Row[], change: number[]): void {
  const { length, 0: start = 0 } = change;
  if (!change.every((index) => rows[index]?.mark === "added")) return;
  const canTrade = (outside: number, inside: number) =>
    rows[outside]?.mark === "kept" && rows[outside].text === rows[inside]?.text;
  let [highest, lowest] = [start, start];
  while (canTrade(highest - 1, highest - 1 + length)) highest -= 1;
  while (canTrade(lowest + length, lowest)) lowest += 1;
  const [first, last] = likelyStarts(rows.slice(highest, lowest + 1));
  for (const [offset, row] of rows.slice(highest, lowest + length).entries()) {
    row.mark = offset >= first && offset < first + length ? "added" : "kept";
    row.isUnsure = offset < last;
  }
}

function marked(mark: Row["mark"], lines: Line[]): Row[] {
  return lines.map((line) => ({ ...line, mark }));
}

/** The indexes of each stretch of rows that is not kept. */
export function changesIn(rows: readonly Row[]): number[][] {
  const changes: number[][] = [];
  for (const [index, { mark }] of rows.entries()) {
    if (mark === "kept") continue;
    const last = changes.at(-1);
    if (last?.at(-1) === index - 1) last.push(index);
    else changes.push([index]);
  }
  return changes;
}
