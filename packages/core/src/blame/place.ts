// Where in a file a hunk's lines now stand. A line is never known by itself, only as part of a run of lines.
import { changesIn, type Hunk, type Row } from "./hunks.ts";
import { closesSomething, hasWords, indentOf, type Line, likelyStarts } from "./lines.ts";

/** The index of each line of the file, by the index of the row that it is. */
export type Placement = Map<number, number>;

/** Rows from `row` on that match the lines from `line` on. */
interface Run {
  row: number;
  line: number;
  length: number;
  weight: number;
}

type Likeness = "same" | "shifted" | "different";

/** A line that the file has more often than this could be anyone's. */
const MAX_TELLING_COPIES = 2;
const MAX_STARTS = 12;
const WEIGHTS = { telling: 1, common: 0.4, bare: 0.1 };
/** What a run must weigh to count: beside another, as the first, far from the others, and from another file. */
const NEEDED = { near: 0.8, first: 2, far: 3, elsewhere: 4 };
/** How many lines may have come or gone between two runs that are near each other. */
const NEAR_LINES = 15;
/** A gap this short is a small change within one piece of text. */
const CHANGED_LINES = 4;
const SIDES = ["row", "line"] as const;

/** `mayBeNew` says whether a line can be one that the hunk added. Only changes that are really there are placed. */
export function placeHunk<L extends Line>(hunk: Hunk, lines: readonly L[], mayBeNew: (line: L) => boolean): Placement {
  const present = [...hunk.rows.entries()].filter(([, { mark }]) => mark !== "removed");
  const rows = present.map(([, row]) => row);
  const copies = new Map<string, number[]>(rows.map(({ essence }) => [essence, []]));
  for (const [line, { essence }] of lines.entries()) copies.get(essence)?.push(line);
  const weightOf = ({ essence }: Row) => {
    if (!hasWords(essence)) return WEIGHTS.bare;
    return (copies.get(essence)?.length ?? 0) > MAX_TELLING_COPIES ? WEIGHTS.common : WEIGHTS.telling;
  };
  const compare = (rowIndex: number, lineIndex: number): Likeness => {
    const [row, line] = [rows[rowIndex], lines[lineIndex]];
    if (!row || !line || row.essence !== line.essence || (row.mark === "added" && !mayBeNew(line))) return "different";
    return row.essence === "" || indentOf(row) === indentOf(line) ? "same" : "shifted";
  };

  const starts = rows.map(({ essence }) => (hasWords(essence) && copies.get(essence)) || []);
  const found = findRuns(starts, rows.map(weightOf), compare);
  const runs = trimmed(chooseRuns(found, rows.length, hunk.elsewhere !== undefined), rows);
  const placement: Placement = new Map(pairsIn(runs).map(([row, line]) => [present[row]?.[0] ?? -1, line]));
  for (const change of changesIn(hunk.rows)) {
    if (isThere(change, hunk.rows, placement, (row) => weightOf(row) === WEIGHTS.telling)) continue;
    for (const index of change) placement.delete(index);
  }
  return placement;
}

/** The heaviest first. */
function findRuns(starts: number[][], weights: number[], compare: (row: number, line: number) => Likeness): Run[] {
  const runs: Run[] = [];
  const endOnDiagonal = new Map<number, number>();
  for (const [start, lines] of starts.entries()) {
    for (const shift of lines.length > MAX_STARTS ? [] : lines.map((line) => line - start)) {
      const likeness = compare(start, start + shift);
      if (start < (endOnDiagonal.get(shift) ?? 0) || likeness === "different") continue;
      // Unless the text has been indented anew, a `}` at another depth is another `}`.
      const matches = (row: number) => {
        const own = compare(row, row + shift);
        return own === "same" || (own === "shifted" && (likeness === "shifted" || weights[row] !== WEIGHTS.bare));
      };
      let [row, end] = [start, start];
      while (matches(row - 1)) row -= 1;
      while (matches(end)) end += 1;
      endOnDiagonal.set(shift, end);
      const weight = weights.slice(row, end).reduce((sum, each) => sum + each, 0);
      runs.push({ row, line: row + shift, length: end - row, weight });
    }
  }
  return runs.sort((one, other) => other.weight - one.weight);
}

function chooseRuns(runs: Run[], rowCount: number, isElsewhere: boolean): Run[] {
  const chosen: Run[] = [];
  const choose = (accepts: (run: Run) => boolean) => {
    const [best, ...others] = runs.filter((run) => accepts(run) && !chosen.some((other) => repeats(run, other)));
    if (!best) return false;
    // Of two places that fit equally well, one is a copy, and nothing says which.
    const rivals = others.filter((other) => other.weight === best.weight && repeats(other, best));
    runs = runs.filter((run) => run !== best && !rivals.includes(run));
    if (rivals.length === 0) chosen.push(best);
    return true;
  };
  const isNear = (run: Run) =>
    run.weight >= NEEDED.near &&
    chosen.some((other) => areNear(run, other)) &&
    !chosen.some((other) => cross(run, other));
  const standsAlone = ({ weight, length }: Run) => {
    if (isElsewhere) return weight >= NEEDED.elsewhere;
    return chosen.length > 0 ? weight >= NEEDED.far : weight >= NEEDED.first || length === rowCount;
  };
  while (choose(isNear) || choose(standsAlone));
  return chosen;
}

/** Whether most of `run` is rows or lines that `other` has too. */
function repeats(run: Run, other: Run): boolean {
  const shared = (side: "row" | "line") =>
    Math.min(run[side] + run.length, other[side] + other.length) - Math.max(run[side], other[side]);
  return Math.max(shared("row"), shared("line")) > run.length / 2;
}

/** Whether two runs stand close together, but in the other order. */
function cross(one: Run, other: Run): boolean {
  return one.row < other.row !== one.line < other.line && Math.abs(one.line - other.line) <= NEAR_LINES;
}

function areNear(one: Run, other: Run): boolean {
  const [first, second] = one.row < other.row ? [one, other] : [other, one];
  const gap = (side: "row" | "line") => second[side] - first[side] - first.length;
  return first.line < second.line && Math.max(gap("row"), gap("line")) <= NEAR_LINES;
}

/** A run may reach by chance into its neighbour's text, as into the `}` that ends the block above. */
function trimmed(runs: Run[], rows: Row[]): Run[] {
  const cuts = runs.map((run) => ({ run, head: 0, tail: 0 }));
  for (const lower of cuts) {
    const { run } = lower;
    const own = rows.slice(run.row, run.row + run.length);
    const gapsBelow = (upper: Run) => SIDES.map((side) => run[side] - upper[side] - upper.length);
    const carriesOn = runs.some(
      (other) => other !== run && gapsBelow(other).every((gap) => Math.abs(gap) <= CHANGED_LINES),
    );
    if (run.row > 0 && !carriesOn) lower.head = own.findIndex((row) => !closesSomething(row));

    for (const upper of cuts) {
      const overlap = Math.max(...gapsBelow(upper.run).map((gap, side) => (isAbove(upper.run, run, side) ? -gap : 0)));
      if (overlap <= 0) continue;
      const [first, last] = likelyStarts(own.slice(0, overlap + 1));
      lower.head = Math.max(lower.head, last);
      upper.tail = Math.max(upper.tail, overlap - first);
    }
  }
  return cuts.map(({ run, head, tail }) => {
    const skipped = Math.max(head, 0);
    return {
      ...run,
      row: run.row + skipped,
      line: run.line + skipped,
      length: Math.max(run.length - skipped - tail, 0),
    };
  });
}

function isAbove(one: Run, other: Run, side: number): boolean {
  return side === 0 ? one.row < other.row : one.line < other.line;
}

/** A row or a line that two runs still share is left to neither. */
function pairsIn(runs: Run[]): [row: number, line: number][] {
  const pairs = runs.flatMap(({ row, line, length }) =>
    Array.from({ length }, (_, step): [number, number] => [row + step, line + step]),
  );
  const uses = [new Map<number, number>(), new Map<number, number>()];
  for (const pair of pairs) pair.forEach((index, side) => uses[side]?.set(index, (uses[side].get(index) ?? 0) + 1));
  return pairs.filter((pair) => pair.every((index, side) => uses[side]?.get(index) === 1));
}

/** Someone else's text at the same place may well share a line or two with a change that was thrown away. */
function isThere(change: number[], rows: Row[], placement: Placement, isTelling: (row: Row) => boolean): boolean {
  const added = change.filter((index) => rows[index]?.mark === "added");
  const telling = added.filter((index) => rows[index] && isTelling(rows[index]));
  const found = telling.filter((index) => placement.has(index));
  const lines = new Set(placement.values());
  const hasNeighbour = (index: number) => [-1, 1].some((step) => lines.has((placement.get(index) ?? NaN) + step));
  if (found.length >= 2 || (telling.length <= 2 && (rows.length === 1 ? found.length === 1 : found.some(hasNeighbour))))
    return true;

  const first = placement.get(added[0] ?? -1) ?? NaN;
  const isWhole = added.every((index, order) => placement.get(index) === first + order);
  const touchesAbove = placement.get((change[0] ?? 0) - 1) === first - 1;
  const touchesBelow = placement.get((change.at(-1) ?? 0) + 1) === first + added.length;
  const saysSomething = added.some((index) => hasWords(rows[index]?.essence ?? ""));
  return isWhole && (saysSomething ? touchesAbove || touchesBelow : touchesAbove && touchesBelow);
}
