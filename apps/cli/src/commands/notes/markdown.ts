import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { NoteView } from "@agent-continuity/core/wire/notes";
import { shortId } from "../../views/session.ts";
import { oneLine } from "../../views/table.ts";

/** For an AGENTS.md. Ids and authors stand in comments, which a terminal shows and a rendered page does not. */
export function notesAsMarkdown(notes: readonly NoteView[]): string {
  const section = (heading: string, listed: NoteView[]): string[] =>
    listed.length === 0 ? [] : [heading, listed.map(listItem).join("\n")];
  return [
    ...section(
      "## Project notes",
      notes.filter(({ proposed }) => !proposed),
    ),
    ...section(
      "## Proposed by an agent, and not confirmed",
      notes.filter(({ proposed }) => proposed),
    ),
  ].join("\n\n");
}

function listItem({ id, text, author }: NoteView): string {
  const lines = forTerminal(text).split("\n");
  const comment = `<!-- ${shortId(id)}, ${oneLine(author).replaceAll(">", "")} -->`;
  // A line that closes a block of code may have nothing after it.
  const parts = lines.length === 1 ? [`${lines[0]} ${comment}`] : [...lines, comment];
  return `- ${parts.join("\n  ")}`.replace(/^ +$/gm, "");
}
