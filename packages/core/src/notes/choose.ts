// Which of a project's notes an agent needs first.
import { nameOf } from "../checkpoint/attachments.ts";
import { readable } from "../checkpoint/quote.ts";
import type { ProjectNote } from "../wire/checkpoint-view.ts";
import type { NoteView } from "../wire/notes.ts";

/** Han and kana are left out, since no space parts them from a path beside them. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}_@*./\\-])+/gu;
const LOOKS_LIKE_PATH = /\/|\.[a-z]\w*$|^[A-Z][a-z]+file$/;

/** Those about one of `files` first. Then a person's before an agent's, and the newest first. */
export function notesFor(notes: readonly NoteView[], files: readonly string[]): ProjectNote[] {
  const rankOf = ({ text, proposed }: NoteView): number => {
    const isAbout = pathsIn(text).some((named) => files.some((file) => covers(named, file)));
    return (isAbout ? 0 : 2) + (proposed ? 1 : 0);
  };
  return notes
    .filter((note) => !note.private)
    .map((note) => ({ note, rank: rankOf(note) }))
    .toReversed()
    .toSorted((one, other) => one.rank - other.rank)
    .map(({ note }) => ({
      text: readable(note.text),
      author: nameOf(note.author),
      ...(note.proposed && { proposed: true }),
    }));
}

/** The files, folders and patterns that a text names: `cart.js`, `db/migrations/`, `*.sql`. */
export function pathsIn(text: string): string[] {
  return (text.match(WORD) ?? [])
    .map((word) => word.replaceAll("\\", "/").replace(/^\.\/|\.{1,3}$/g, ""))
    .filter((word) => LOOKS_LIKE_PATH.test(word) && /[\p{L}\p{N}]/u.test(word));
}

/** People name a file by any part of its path, so the pattern may start and end at any slash. */
function covers(named: string, file: string): boolean {
  const pieces = `/${named}/`.replaceAll("**/", "*").replace(/\/+/g, "/").split("*");
  const path = `/${file}/`;
  let from = 0;
  return pieces.every((piece) => {
    const at = path.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}
