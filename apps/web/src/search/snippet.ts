import type { Marker } from "@agent-continuity/core/search/marks";

const LINES_AROUND = 2;

/** The lines around the one that matches most. An output of short lines would otherwise fill the screen with one hit. */
export function snippetOf(text: string, marker: Marker): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const matches = lines.map((line) => marker(line).length);
  const from = Math.max(0, matches.indexOf(Math.max(...matches)) - LINES_AROUND);
  const to = from + 2 * LINES_AROUND + 1;
  const kept = lines.slice(from, to).join("\n");
  return `${from > 0 ? "…" : ""}${kept}${to < lines.length ? " …" : ""}`.replace(/\n…$/, " …");
}
