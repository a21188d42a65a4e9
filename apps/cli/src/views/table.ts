import { forTerminal } from "@agent-continuity/core/text/terminal";
import stringWidth from "fast-string-width";
import { bold } from "./style.ts";

export type Cell = string | number | null | undefined;

const MAX_CELL_WIDTH = 60;

/** An aligned table of stored values, one line a row; or `whenEmpty`, if there are no rows. */
export function table(headings: string[], rows: Cell[][], whenEmpty = "None."): string {
  if (rows.length === 0) return whenEmpty;
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell ?? "-"))));
  const [head = "", ...body] = columns([headings, ...cells]).split("\n");
  return [bold(head), ...body].join("\n");
}

/** Pads cells by their width on a terminal, where a CJK character or an emoji takes two columns. */
export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell))));
  }
  const pad = (cell: string, index: number) => cell + " ".repeat((widths[index] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function oneLine(text: string): string {
  return forTerminal(text.replace(/\s+/g, " "));
}

/** Shortens free text, such as a title, so that it leaves room for the other columns. */
export function clip(text: string, maxWidth = MAX_CELL_WIDTH): string {
  const line = oneLine(text.slice(0, maxWidth * 20));
  if (stringWidth(line) <= maxWidth) return line;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    if (stringWidth(kept + segment) >= maxWidth) break;
    kept += segment;
  }
  return `${kept}…`;
}
