import { diffArrays } from "diff";
import type { Source } from "../wire/edits.ts";
import { essenceOf } from "./lines.ts";

export interface Row {
  essence: string;
  mark: "kept" | "added" | "removed";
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
export const FILE_START = "start of file";
export const FILE_END = "end of file";

/** The search for the shortest diff takes the square of this. */
const MAX_DIFFERENCES = 2000;

export function keptRows(lines: readonly string[]): Row[] {
  return lines.map((line) => ({ essence: essenceOf(line), mark: "kept" }));
}

export function asWholeFile(rows: Row[]): Row[] {
  return [{ essence: FILE_START, mark: "kept" }, ...rows, { essence: FILE_END, mark: "kept" }];
}

export function diffRows(before: readonly string[], after: readonly string[]): Row[] {
  const [old, now] = [before.map(essenceOf), after.map(essenceOf)];
  const marked = (mark: Row["mark"], essences: string[]) => essences.map((essence) => ({ essence, mark }));
  // Text put in front of the old lines may begin as they do, which a diff would take for those lines.
  const inserted = now.length - old.length;
  if (inserted >= 0 && old.every((essence, index) => essence === now[inserted + index])) {
    return [...marked("added", now.slice(0, inserted)), ...marked("kept", old)];
  }
  const parts = diffArrays(old, now, { maxEditLength: MAX_DIFFERENCES });
  if (parts) {
    return parts.flatMap(({ added, removed, value }) => marked(added ? "added" : removed ? "removed" : "kept", value));
  }
  const known = new Set(old);
  return now.map((essence) => ({ essence, mark: known.has(essence) ? "kept" : "added" }));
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
