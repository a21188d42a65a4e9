// Reads never lag: what the worker has not yet indexed is searched by reading it.
import type { Segment } from "@agent-continuity/core/log/ancestry";
import type { Scanner } from "@agent-continuity/core/search/scanner";
import { type Line, readPages } from "../log/read.ts";
import type { Db } from "../schema.ts";

/** Events of one branch that are not yet indexed, and a line that holds them. */
export interface Tail extends Segment {
  line: Line;
}

export function eventsIn(segments: readonly Segment[]): number {
  return segments.reduce((sum, { first, last }) => sum + last - first + 1, 0);
}

/** Scans the tails in turn, the latest events of each, and says how many events it came to. */
export async function scanTails(db: Db, scanner: Scanner, tails: Tail[], maxEvents: number): Promise<number> {
  let scanned = 0;
  for (const { line, first, last } of tails) {
    const after = Math.max(first - 1, last - (maxEvents - scanned));
    for await (const events of readPages(db, line, { after, through: last })) {
      for (const event of events) scanner.scan(line.session.session_id, event);
      scanned += events.length;
      if (scanner.isSpent) return scanned;
    }
  }
  return scanned;
}
