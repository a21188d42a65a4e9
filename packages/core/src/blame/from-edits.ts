// An edit says little by itself: it may change half a line, or write a whole file that was mostly there already.
// Applied to the file as it then stood, it gives whole lines, their neighbours, and which of them are new.
import type { PastEdit } from "../wire/edits.ts";
import { alreadyIn, asWholeFile, diffRows, FILE_END, FILE_START, type Hunk, keptRows, type Row } from "./hunks.ts";
import { essenceOf, hasWords, splitLines } from "./lines.ts";

/** The file at some time. A rebase or a squash moves `committedMs`, and leaves `atMs`. */
export interface Version {
  text: string;
  atMs: number;
  committedMs?: number;
}

/** How far two clocks may differ. */
export const SKEW_MS = 60_000;
const CONTEXT_LINES = 3;
const VERSIONS_TRIED = 40;

/** `edits` and `versions` are oldest first, and `current` is the file as it is now. */
export function hunksOfEdits(edits: readonly PastEdit[], versions: readonly Version[], current: string): Hunk[] {
  const known = versions.map((version) => ({ ...version, text: withPlainBreaks(version.text) }));
  const commits = known.filter(({ committedMs }) => committedMs !== undefined);
  const lastOnBranch = new Map<string, string>();
  return edits.flatMap((edit) => {
    const { source } = edit;
    const atMs = Date.parse(source.at);
    const after = withPlainBreaks(edit.after);
    const { stretches, text } =
      edit.before === undefined
        ? overwrite(after, [
            lastOnBranch.get(source.branch_id),
            committedBefore(commits, current, after, atMs),
            ...edit.seen,
          ])
        : replace(withPlainBreaks(edit.before), after, nearest(known, atMs));
    known.push({ text, atMs });
    lastOnBranch.set(source.branch_id, text);
    return stretches.map((rows): Hunk => ({ source, evidence: "edit", rows }));
  });
}

interface Applied {
  stretches: Row[][];
  text: string;
}

/** A line is new only if none of the earlier texts has it. */
function overwrite(after: string, earlier: (string | undefined)[]): Applied {
  const [first = "", ...others] = earlier.filter((text) => text !== undefined);
  const rows = diffRows(splitLines(first), splitLines(after));
  for (const row of alreadyIn(others, rows)) row.mark = "kept";
  return { stretches: [asWholeFile(rows)], text: after };
}

/**
 * The last commit from before the write. A rebased commit's own time does not tell, since a squash keeps the time of
 * its first part. It came first if the version after it has more of the write.
 */
function committedBefore(
  commits: readonly Version[],
  current: string,
  after: string,
  atMs: number,
): string | undefined {
  const written = new Set(splitLines(after).map(essenceOf).filter(hasWords));
  const shareIn = (text: string) =>
    new Set(
      splitLines(text)
        .map(essenceOf)
        .filter((line) => written.has(line)),
    ).size;
  const cameFirst = ({ text, committedMs = 0 }: Version, index: number) =>
    committedMs < atMs - SKEW_MS || shareIn(text) < shareIn(commits[index + 1]?.text ?? current);
  return commits.findLast((commit, index) => commit.atMs <= atMs && cameFirst(commit, index))?.text;
}

function nearest(known: readonly Version[], atMs: number): string[] {
  const byTime = known.toSorted((one, other) => one.atMs - other.atMs);
  const earlier = byTime.filter((version) => version.atMs <= atMs).slice(-VERSIONS_TRIED);
  const later = byTime.filter((version) => version.atMs > atMs).slice(0, VERSIONS_TRIED);
  return [...earlier.reverse(), ...later].map(({ text }) => text);
}

function replace(before: string, after: string, texts: string[]): Applied {
  const hasItAlready = (text: string) => after.includes(before) && text.includes(after);
  const old = before === "" ? undefined : texts.find((text) => text.includes(before) && !hasItAlready(text));
  if (old === undefined) return { stretches: [diffRows(splitLines(before), splitLines(after))], text: after };

  const apply = (text: string) => text.replaceAll(before, () => after);
  const stretches = linesHolding(old, before).map(({ start, end }) => {
    const above = splitLines(apply(old.slice(linesAway(old, start, -CONTEXT_LINES), start)));
    const below = splitLines(apply(old.slice(end, linesAway(old, end, CONTEXT_LINES))));
    const core = old.slice(start, end);
    return [
      ...[FILE_START, ...keptRows(above.slice(-CONTEXT_LINES))].slice(-CONTEXT_LINES),
      ...diffRows(splitLines(core), splitLines(apply(core))),
      ...[...keptRows(below.slice(0, CONTEXT_LINES)), FILE_END].slice(0, CONTEXT_LINES),
    ];
  });
  return { stretches, text: apply(old) };
}

/** The stretches of whole lines in which `part` occurs. */
function linesHolding(text: string, part: string): { start: number; end: number }[] {
  const stretches: { start: number; end: number }[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) {
    const start = at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
    const end = text.indexOf("\n", at + part.length - 1) + 1 || text.length;
    const last = stretches.at(-1);
    if (last && start < last.end) last.end = end;
    else stretches.push({ start, end });
  }
  return stretches;
}

/** From the start of one line to that of another, or to the text's end. */
function linesAway(text: string, start: number, count: number): number {
  if (count === 0 || (count < 0 && start === 0)) return start;
  if (count > 0) return linesAway(text, text.indexOf("\n", start) + 1 || text.length, count - 1);
  return linesAway(text, start < 2 ? 0 : text.lastIndexOf("\n", start - 2) + 1, count + 1);
}

function withPlainBreaks(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
