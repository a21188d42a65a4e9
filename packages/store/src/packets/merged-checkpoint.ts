import { withMergedBranch } from "@agent-continuity/core/branches/merged";
import { sharedPosition } from "@agent-continuity/core/branches/since-fork";
import type { Checkpoint } from "@agent-continuity/core/checkpoint/checkpoint";
import type { Line } from "../log/read.ts";
import { checkpointAt, currentCheckpoint } from "../projections/checkpoints.ts";
import { findBranch } from "../sessions/load.ts";
import type { Store } from "../store.ts";

/** A merged branch brings along what was merged into it, this many steps deep. */
const DEPTH = 2;

/** The checkpoint at the line's head, with what its merges bring. */
export async function mergedCheckpoint(store: Store, line: Line): Promise<Checkpoint> {
  return withMerges(store, line, await currentCheckpoint(store, line), 0, DEPTH);
}

/** Only merges after the position `after` are followed: the reader's own history has the others. */
async function withMerges(
  store: Store,
  reader: Line,
  folded: Checkpoint,
  after: number,
  depth: number,
): Promise<Checkpoint> {
  const sessionId = reader.session.session_id;
  let checkpoint = folded;
  for (const merge of depth > 0 ? folded.merges.filter(({ position }) => position > after) : []) {
    const found = await findBranch(store.db, sessionId, merge.from.branchId);
    if (!found || found.branch_id === reader.branch.branch_id) continue;
    const branch = { ...found, head_position: Math.min(found.head_position, merge.from.position) };
    const shared = sharedPosition(reader.branch, branch);
    const then = await checkpointAt(store.db, { ...reader, branch }, branch.head_position);
    const theirs = await withMerges(store, reader, then, shared, depth - 1);
    checkpoint = withMergedBranch(checkpoint, merge, { sessionId, name: branch.name, checkpoint: theirs, shared });
  }
  return checkpoint;
}
