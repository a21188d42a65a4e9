import type { FileEdit } from "@agent-continuity/core/events/run-bodies";
import { diffArrays } from "diff";
import { type DiffLine, type FileDiff, linesOf } from "./file-diff.ts";

/** Past this many changed lines, the old text is shown as removed and the new as added. */
const MAX_CHANGED_LINES = 2000;

/** An agent's edits by file, each edit as a hunk of its own. */
export function diffOfEdits(edits: readonly FileEdit[]): FileDiff[] {
  const files = new Map<string, FileDiff>();
  for (const { path, line, before, after } of edits) {
    const file = files.get(path) ?? { path, hunks: [] };
    const lines = changedLines(linesOf(before ?? ""), linesOf(after));
    if (lines.length > 0) file.hunks.push({ newStart: before === undefined ? 1 : line, lines });
    if (before === undefined) file.change = "written";
    files.set(path, file);
  }
  return [...files.values()];
}

function changedLines(before: string[], after: string[]): DiffLine[] {
  const as = (kind: DiffLine["kind"], lines: string[]) => lines.map((text) => ({ kind, text }));
  const changes = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return [...as("removed", before), ...as("added", after)];
  return changes.flatMap(({ added, removed, value }) => {
    if (added) return as("added", value);
    return as(removed ? "removed" : "same", value);
  });
}
