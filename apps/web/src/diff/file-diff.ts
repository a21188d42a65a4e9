export interface DiffLine {
  kind: "added" | "removed" | "same";
  text: string;
}

/** One stretch of a file. Where it starts, before and after the change, is not always known. */
export interface Hunk {
  oldStart?: number;
  newStart?: number;
  /** What git prints after the line numbers, such as the function that the stretch is in. */
  heading?: string;
  lines: DiffLine[];
}

export interface FileDiff {
  path?: string;
  renamedFrom?: string;
  /** `written` is a whole file that may have replaced one whose text is not known. */
  change?: "new" | "deleted" | "written" | "mode";
  isBinary?: boolean;
  hunks: Hunk[];
}

export interface LineCounts {
  added: number;
  removed: number;
  /** A whole file was written, so more may have been removed. */
  mayRemoveMore: boolean;
}

export function countLines(files: readonly FileDiff[]): LineCounts {
  const lines = files.flatMap(({ hunks }) => hunks).flatMap((hunk) => hunk.lines);
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  const mayRemoveMore = files.some(({ change }) => change === "written");
  return { added: count("added"), removed: count("removed"), mayRemoveMore };
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
