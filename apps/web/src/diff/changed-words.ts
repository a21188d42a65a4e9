import { diffWordsWithSpace } from "diff";
import type { DiffLine } from "./file-diff.ts";

/** A stretch of a line, and whether it differs from the line's other version. */
export interface Stretch {
  text: string;
  isChanged: boolean;
}

const MAX_CHANGED_WORDS = 200;
/** Lines that share less than this are different lines, and not two versions of one. */
const MIN_SHARED = 0.5;

/** Where as many lines were added as were removed just before, tells each pair apart word by word. */
export function changedWords(lines: readonly DiffLine[]): Map<DiffLine, Stretch[]> {
  const stretches = new Map<DiffLine, Stretch[]>();
  const kinds = lines.map(({ kind }) => kind.charAt(0)).join("");
  for (const { 1: removed = "", 2: added = "", index } of kinds.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (const [offset, before] of lines.slice(index, index + removed.length).entries()) {
      const after = lines[index + removed.length + offset];
      const pair = after && compare(before.text, after.text);
      if (pair) stretches.set(before, pair[0]).set(after, pair[1]);
    }
  }
  return stretches;
}

function compare(before: string, after: string): [Stretch[], Stretch[]] | undefined {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const shared = changes.flatMap(({ added, removed, value }) => (added || removed ? [] : value.trim())).join("");
  if (shared.length <= MIN_SHARED * Math.min(before.trim().length, after.trim().length)) return undefined;
  const without = (side: "added" | "removed") =>
    changes
      .filter((change) => !change[side])
      .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }));
  return [without("added"), without("removed")];
}
