// Takes a file back through its edits, the newest first. Each edit that is found claims the lines that it added and is
// then undone, so that the one before it meets the file much as it left it.
import { SKEW_MS } from "./from-edits.ts";
import { changesIn, FILE_END, FILE_START, type Hunk, type Row } from "./hunks.ts";
import { hasWords, type Line, lineOf } from "./lines.ts";
import { placeHunk, type Placement } from "./place.ts";

export interface FileLine {
  text: string;
  /** When the commit that brought it was made, if it is committed. */
  committedMs?: number | undefined;
}

/** `index` is the line's place in the file. A line that an undoing brought back has none. */
interface Cell extends Line, FileLine {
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
/** So many lines may be an idiom that anyone would type, unless their neighbours came with them. */
const IDIOM_LINES = 6;

/** For each line, the hunk that wrote it. `hunks` are oldest first. */
export function attributeLines(lines: readonly FileLine[], hunks: readonly Hunk[]): (Hunk | undefined)[] {
  const own = lines.map(({ text, committedMs }, index): Cell => ({ ...lineOf(text), index, committedMs }));
  const file: readonly Cell[] = [FILE_START, ...own, FILE_END];
  const fits = new Map<Hunk, Fit>();
  const fitInFile = (hunk: Hunk): Fit => {
    const fit = fits.get(hunk) ?? fitOf(hunk, place(hunk, file), file);
    fits.set(hunk, fit);
    return fit;
  };

  const cells = [...file];
  const authors: (Hunk | undefined)[] = lines.map(() => undefined);
  const older = [...hunks];
  for (let hunk = older.pop(); hunk; hunk = older.pop()) {
    let placement = place(hunk, cells);
    const contested = betterExplained(fitOf(hunk, placement, cells), older, fitInFile);
    if (contested.size > 0) placement = place(hunk, cells, contested);
    if (hunk.elsewhere && !hasMoved(hunk, hunk.elsewhere, placement)) continue;
    for (const index of fitOf(hunk, placement, cells).claims) authors[index] = hunk;
    undo(cells, hunk, placement);
  }
  return authors.map((hunk, index) => (isInDoubt(own, authors, index) ? undefined : hunk));
}

/** An empty line among the lines of others, or either of two equal lines in a row that are not one author's. */
function isInDoubt(lines: Line[], authors: (Hunk | undefined)[], index: number): boolean {
  const others = [index - 1, index + 1].filter(
    (beside) => authors[beside]?.source.position !== authors[index]?.source.position,
  );
  return (
    (lines[index]?.essence === "" && others.length === 2) ||
    others.some((beside) => lines[beside]?.text === lines[index]?.text)
  );
}

function place(hunk: Hunk, cells: readonly Cell[], barred?: Set<number>): Placement {
  const earliestMs = Date.parse(hunk.source.at) - SKEW_MS;
  // Git may give a `}` to the commit of the block beside it.
  const isOlder = ({ essence, committedMs = Infinity }: Cell) => committedMs < earliestMs && hasWords(essence);
  return placeHunk(hunk, cells, (cell) => !isOlder(cell) && !barred?.has(cell.index ?? -1));
}

function fitOf(hunk: Hunk, placement: Placement, cells: readonly Cell[]): Fit {
  const added = [...hunk.rows.keys()].filter((row) => hunk.rows[row]?.mark === "added");
  const found = added.filter((row) => placement.has(row));
  const sure = found.filter((row) => !hunk.rows[row]?.isUnsure && !mayBeOtherEmptyLine(hunk.rows, row, placement));
  const claims = sure.flatMap((row) => cells[placement.get(row) ?? -1]?.index ?? []);
  return { hunk, claims, share: found.length / added.length };
}

/** An empty line is known by the line above it. Text put between two blocks brings one that is like the old one. */
function mayBeOtherEmptyLine(rows: Row[], index: number, placement: Placement): boolean {
  if (rows[index]?.essence !== "") return false;
  if (placement.get(index - 1) !== (placement.get(index) ?? 0) - 1) return true;
  return rows[index - 1]?.mark === "kept" && !rows.slice(index).find(({ mark }) => mark === "kept")?.essence;
}

/** Two attempts at one task share lines, and the later attempt may be the one that was thrown away. */
function betterExplained({ hunk, claims, share }: Fit, older: Hunk[], fitInFile: (hunk: Hunk) => Fit): Set<number> {
  if (share === 1 || claims.length === 0) return new Set();
  const rivals = older
    .filter(({ source }) => source.branch_id !== hunk.source.branch_id)
    .map(fitInFile)
    .filter((fit) => fit.share > share && fit.claims.length >= claims.length);
  const theirs = new Set(rivals.flatMap((fit) => fit.claims));
  return new Set(claims.filter((index) => theirs.has(index)));
}

/** Text that is still in the other file too was copied, by someone unknown. */
function hasMoved({ rows }: Hunk, stillThere: ReadonlySet<string>, placement: Placement): boolean {
  const added = [...rows.entries()].filter(([, { mark, essence }]) => mark === "added" && hasWords(essence));
  const here = added.filter(([row]) => placement.has(row));
  const accounted = added.filter(([row, { essence }]) => placement.has(row) || stillThere.has(essence));
  const gone = here.filter(([, { essence }]) => !stillThere.has(essence));
  const neighbours = [...placement.keys()].filter((row) => rows[row]?.mark === "kept" && hasWords(rows[row].essence));
  if (here.length <= IDIOM_LINES && neighbours.length < 2) return false;
  return gone.length >= here.length / 2 && accounted.length >= MOVED_SHARE * added.length;
}

function undo(cells: Cell[], { rows }: Hunk, placement: Placement): void {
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
  const lastFirst = [...replacements].sort(([one], [other]) => other - one);
  for (const [line, replacement] of lastFirst) cells.splice(line, 1, ...replacement);
}
