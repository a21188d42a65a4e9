// The diff of one file of recorded work.
import { isUtf8 } from "node:buffer";
import { structuredPatch, type StructuredPatchHunk } from "diff";
import type { FileDiff } from "../wire/work-diff.ts";

export type Comparison = Pick<FileDiff, "added" | "removed" | "patch" | "caveat">;

export const MAX_COMPARED_BYTES: number = 1024 * 1024;
/** The search for the shortest diff takes the square of this. Past it, the file is shown as replaced. */
const MAX_EDITS = 2000;

export function isText(content: Buffer): boolean {
  return !content.includes(0) && isUtf8(content);
}

export function notCompared(caveat?: FileDiff["caveat"]): Comparison {
  return { added: 0, removed: 0, patch: null, caveat };
}

/** A file that is absent on one side is empty there. */
export function compareFile(before: Buffer | undefined, after: Buffer): Comparison {
  if (!isText(after) || (before && !isText(before))) return notCompared("binary");
  const now = after.toString();
  if (!before) return { ...comparisonOf([hunkOf([], [], linesOf(now))]), caveat: "no_earlier_version" };
  const old = before.toString();
  const shortest = old && now && structuredPatch("", "", old, now, "", "", { context: 3, maxEditLength: MAX_EDITS });
  return comparisonOf(shortest ? shortest.hunks : [hunkOf(linesOf(old), linesOf(now), [])]);
}

/** For people to read. A file that has a caveat is named with it. */
export function unifiedDiff(files: FileDiff[]): string {
  return files
    .flatMap(({ path, from = path, kind, patch, caveat }) => [
      `--- ${kind === "added" ? "/dev/null" : `a/${from}`}`,
      `+++ ${kind === "deleted" ? "/dev/null" : `b/${path}`}`,
      ...(caveat ? [`(${caveat.replaceAll("_", " ")})`] : []),
      ...(patch ? [patch] : []),
    ])
    .join("\n");
}

function hunkOf(removed: string[], added: string[], same: string[]): StructuredPatchHunk {
  const marked = (mark: string, lines: string[]) => lines.map((line) => mark + line);
  const lines = [...marked("-", removed), ...marked("+", added), ...marked(" ", same)];
  return {
    oldStart: 1,
    oldLines: removed.length + same.length,
    newStart: 1,
    newLines: added.length + same.length,
    lines,
  };
}

function comparisonOf(hunks: StructuredPatchHunk[]): Comparison {
  // An empty range names the line before it.
  const range = (start: number, length: number) => `${length === 0 ? start - 1 : start},${length}`;
  const lines = hunks
    .filter((hunk) => hunk.lines.length > 0)
    .flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]);
  const countOf = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  return { added: countOf("+"), removed: countOf("-"), patch: lines.join("\n") || null };
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
