import { attributeLines } from "@agent-continuity/core/blame/attribute";
import type { RecordedVersion } from "@agent-continuity/core/blame/from-work";
import type { Hunk } from "@agent-continuity/core/blame/hunks";
import { essenceOf, hasWords, splitLines } from "@agent-continuity/core/blame/lines";
import type { Source } from "@agent-continuity/core/wire/edits";
import { commitsOfLines, type LineCommit } from "@agent-continuity/workspace/file-history";
import { type BlamedFile, type EditStore, type Evidence, gatherEvidence } from "./evidence.ts";

export interface BlamedLine {
  path: string;
  line: number;
  text: string;
  commit: LineCommit | undefined;
  written: Pick<Hunk, "source" | "evidence"> | undefined;
  /** For a line that nobody is known to have written: the recorded work that first had it. */
  recorded: Pick<Source, "session_id" | "branch_id" | "position"> | undefined;
}

export interface Blame extends Pick<Evidence, "is_whole" | "unindexed_events"> {
  lines: BlamedLine[];
}

export async function blameFile(stores: EditStore[], file: BlamedFile): Promise<Blame> {
  const [{ hunks, recorded, ...extent }, commits] = await Promise.all([
    gatherEvidence(stores, file),
    commitsOfLines(file.git, file.path, file.revision),
  ]);
  const lines = splitLines(file.text).map((text, index) => ({ text, committedMs: commits[index]?.committedMs }));
  const authors = attributeLines(lines, hunks);
  const firstRecords = firstRecordsOfLines(recorded);
  return {
    lines: lines.map(({ text }, index) => ({
      path: file.path,
      line: index + 1,
      text,
      commit: commits[index],
      written: authors[index],
      recorded: authors[index] ? undefined : firstRecords.get(essenceOf(text)),
    })),
    ...extent,
  };
}

function firstRecordsOfLines(recorded: RecordedVersion[]): Map<string, BlamedLine["recorded"]> {
  const first = new Map<string, BlamedLine["recorded"]>();
  for (const { session_id, branch_id, position, before, base, after } of recorded.toReversed()) {
    const old = new Set([before, base].flatMap(splitLines).map(essenceOf));
    const added = splitLines(after)
      .map(essenceOf)
      .filter((essence) => hasWords(essence) && !old.has(essence));
    for (const essence of added) first.set(essence, { session_id, branch_id, position });
  }
  return first;
}
