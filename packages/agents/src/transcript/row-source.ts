import type { Row } from "./loose-json.ts";

/** A place to read on from, with the proof that what came before it is still there. */
export interface Mark {
  offset: number;
  line: number;
  proof: string;
  /** In a source of several files: the names and sizes of those before this one. */
  after?: string | undefined;
}

/** Where a row is in a file. A row that cannot be read again stands for itself. */
export type RowPointer = { offset: number; index: number; part?: number } | { row: Row };

/** What was wrong with the records that were read. */
export interface Flaws {
  damaged: number;
  /** Where the first few damaged records are. */
  damagedLines: number[];
  /** Records that have the id of an earlier, different one. Both are kept. */
  collisions: number;
  /** Items that were too large to keep whole. */
  clipped: number;
  /** The last line is still being written. */
  unfinished: boolean;
}

/** The records of one conversation, whatever holds them. */
export interface RowSource {
  rows(flaws: Flaws, from?: Mark): Iterable<Row> | AsyncIterable<Row>;
  /** Where `rows` got to. A source that must always be read from its start has none. */
  mark(thorough: boolean): Mark | undefined;
  /** Whether nothing before the mark has changed. Unless `thorough`, only the two ends are compared. */
  holds(mark: Mark, thorough: boolean): boolean | Promise<boolean>;
  /** Where the latest row is, if it can be read again. */
  pointer?(): RowPointer | undefined;
  rowAt?(pointer: Exclude<RowPointer, { row: Row }>): Row | undefined;
  /** In a source of several files: those after the first, each as if it stood alone. */
  later?(): RowSource[];
  /** How much has been read, from 0 to 1. */
  progress(): number;
  close(): void | Promise<void>;
}

export function noFlaws(): Flaws {
  return { damaged: 0, damagedLines: [], collisions: 0, clipped: 0, unfinished: false };
}

const MAX_DAMAGED_LINES = 10;

export function countDamage(flaws: Flaws, line?: number): void {
  flaws.damaged += 1;
  if (line !== undefined && flaws.damagedLines.length < MAX_DAMAGED_LINES) flaws.damagedLines.push(line);
}
