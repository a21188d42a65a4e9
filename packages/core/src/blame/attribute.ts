// Takes a file back through its edits, the newest first. Each edit that is found claims the lines that it added and is
// then undone, so that the one before it meets the file much as it left it.
import { SKEW_MS } from "./from-edits.ts";
import { changesIn, FILE_END, FILE_START, type Hunk } from "./hunks.ts";
import { hasWords, type Line, lineOf } from "./lines.ts";
import { placeHunk, type Placement } from "./place.ts";

export interface FileLine {
  text: string;
  /** When the commit that brought it was made, if it is committed. */
  committedMs?: number | undefined;
}

/** `index` is the line's place in the file. A line that an undoing brought back has none. */
interface Cell extends Line {
  index?: number;
}

/** The lines of the file that a hunk would claim, and what share of the hunk's new lines was found. */
interface Fit {
  hunk: Hunk;
  claims: number[];
  share: number;
}

/** Of text that was written to another file, so much must be here or still there. Less is a shared header. */
const MOVED_SHARE = 0.6;

/** For each line, the hunk that wrote it. `hunks` are oldest first. */
export function attributeLines(lines: readonly FileLine[], hunks: readonly Hunk[]): (Hunk | undefined)[] {
  const file: Cell[] = lines.map(({ text }, index) => ({ ...lineOf(text), index }));
  let cells: Cell[] = [FILE_START, ...file, FILE_END];
  const place = (hunk: Hunk, barred = new Set<number>()) => {
    const earliestMs = Date.parse(hunk.source.at) - SKEW_MS;
    const mayBeNew = ({ index = -1 }: Cell) =>
      (lines[index]?.committedMs ?? Infinity) >= earliestMs && !barred.has(index);
    return placeHunk(hunk, cells, mayBeNew);
  };

  const older = hunks.map((hunk) => fitOf(hunk, place(hunk), cells));
  const authors: (Hunk | undefined)[] = lines.map(() => undefined);
  for (const hunk of hunks.toReversed()) {
    older.pop();
    let placement = place(hunk);
    const contested = betterExplained(fitOf(hunk, placement, cells), older);
    if (contested.size > 0) placement = place(hunk, contested);
    if (hunk.elsewhere && !hasMoved(hunk, hunk.elsewhere, placement)) continue;
    for (const index of fitOf(hunk, placement, cells).claims) authors[index] = hunk;
    cells = undone(cells, hunk, placement);
  }
  return authors;
}

function fitOf(hunk: Hunk, placement: Placement, cells: Cell[]): Fit {
  const added = [...hunk.rows.keys()].filter((row) => hunk.rows[row]?.mark === "added");
  const found = added.filter((row) => placement.has(row));
  const sure = found.filter((row) => !hunk.rows[row]?.isUnsure);
  const claims = sure.flatMap((row) => cells[placement.get(row) ?? -1]?.index ?? []);
  return { hunk, claims, share: found.length / added.length };
}

/** Two attempts at one task share lines, and the later attempt may be the one that was thrown away. */
function betterExplained({ hunk, claims, share }: Fit, older: Fit[]): Set<number> {
  const rivals = older.filter(
    (fit) =>
      fit.hunk.source.branch_id !== hunk.source.branch_id && fit.share > share && fit.claims.length >= claims.length,
  );
  const theirs = new Set(rivals.flatMap((fit) => fit.claims));
  return new Set(claims.filter((index) => theirs.has(index)));
}

/** Text that is still in the other file too was copied, by someone unknown. */
function hasMoved({ rows }: Hunk, stillThere: ReadonlySet<string>, placement: Placement): boolean {
  const added = [...rows.entries()].filter(([, { mark, essence }]) => mark === "added" && hasWords(essence));
  const here = added.filter(([row]) => placement.has(row));
  const accounted = added.filter(([row, { essence }]) => placement.has(row) || stillThere.has(essence));
  const gone = here.filter(([, { essence }]) => !stillThere.has(essence));
  return gone.length >= here.length / 2 && accounted.length >= MOVED_SHARE * added.length;
}

function undone(cells: Cell[], { rows }: Hunk, placement: Placement): Cell[] {
  const replacements = new Map<number, Cell[]>();
  for (const change of changesIn(rows)) {
    const removed = change.flatMap((row) => (rows[row]?.mark === "removed" ? rows[row] : []));
    const added = change.flatMap((row) => placement.get(row) ?? []);
    for (const [order, line] of added.entries()) replacements.set(line, order === 0 ? removed : []);

    const [above = NaN, below = NaN] = [(change[0] ?? 0) - 1, (change.at(-1) ?? 0) + 1].map((row) =>
      placement.get(row),
    );
    if (below === above + 1 && removed.length === change.length) {
      replacements.set(below, [...removed, ...cells.slice(below, below + 1)]);
    }
  }
  return replacements.size === 0 ? cells : cells.flatMap((cell, line) => replacements.get(line) ?? cell);
}
