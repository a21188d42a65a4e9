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

/** What a tool's input would change, in any of the forms that agents use. Empty if it describes no edit. */
export function editLines(input: unknown): DiffLine[] {
  if (typeof input === "string") return isPatch(input) ? patchLines(input) : [];
  if (typeof input !== "object" || input === null) return [];
  const fields = input as Record<string, unknown>;
  const before = fields.old_string ?? fields.oldString ?? "";
  const after = fields.new_string ?? fields.newString ?? fields.content;
  if (typeof before === "string" && typeof after === "string") return changedLines(linesOf(before), linesOf(after));
  return Object.values(fields).flatMap(editLines);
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
