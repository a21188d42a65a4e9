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

export function countLines(files: readonly FileDiff[], kind: DiffLine["kind"]): number {
  return files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines)).filter((line) => line.kind === kind).length;
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
