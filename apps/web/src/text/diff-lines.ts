import type { FileEdit } from "@agent-continuity/core/events/run-bodies";
import { diffArrays } from "diff";

export interface DiffLine {
  kind: "added" | "removed" | "same" | "heading";
  text: string;
}

/** Past this many changed lines, the old text is shown as removed and the new as added. */
const MAX_EDITS = 500;
const HEADING = /^(?:@@|\*\*\* |diff --git |index [0-9a-f]+\.\.|--- (?:a\/|\/dev\/null)|\+\+\+ (?:b\/|\/dev\/null))/;
const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "same" };

export function isPatch(text: string): boolean {
  return /^(?:\*\*\* Begin Patch$|@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)/m.test(text);
}

/** The lines of a unified diff, or of a patch in Codex's form. */
export function patchLines(patch: string): DiffLine[] {
  return linesOf(patch)
    .filter((line) => !/^\*\*\* (?:Begin|End) Patch$/.test(line))
    .map((line) => {
      if (HEADING.test(line)) return { kind: "heading", text: line };
      const kind = KINDS[line.charAt(0)];
      return kind ? { kind, text: line.slice(1) } : { kind: "same", text: line };
    });
}

/** Each edit's lines. With several, a heading says where each one is. */
export function editLines(edits: readonly FileEdit[]): DiffLine[] {
  return edits.flatMap(({ path, line, before = "", after }) => {
    const heading: DiffLine = { kind: "heading", text: line === undefined ? path : `${path}:${line}` };
    return [...(edits.length > 1 ? [heading] : []), ...changedLines(linesOf(before), linesOf(after))];
  });
}

function changedLines(before: string[], after: string[]): DiffLine[] {
  const as = (kind: DiffLine["kind"], lines: string[]) => lines.map((text) => ({ kind, text }));
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return [...as("removed", before), ...as("added", after)];
  return changes.flatMap(({ added, removed, value }) => {
    if (added) return as("added", value);
    return as(removed ? "removed" : "same", value);
  });
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
