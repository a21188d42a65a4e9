import { ContinuityError } from "@agent-continuity/core/errors";
import type { EventType, LogEvent } from "@agent-continuity/core/events/event";
import { segmentsOf } from "@agent-continuity/core/log/ancestry";
import type { Branch } from "@agent-continuity/core/session/branch";
import { currentBranchId } from "@agent-continuity/core/session/session";
import type { Caller } from "../access/caller.ts";
import type { Db } from "../schema.ts";
import { findBranch, findSession, loadBranch, loadSession, type SessionAt } from "../sessions/load.ts";
import type { BranchRef } from "../store.ts";
import { BYTES_BEFORE, ofType, PAGE_BYTES, PAGE_EVENTS, selectEvents, toLogEvent, within } from "./event-rows.ts";

/** A branch's history, inherited events included, up to its head at the moment when it was opened. */
export interface Line extends SessionAt {
  branch: Branch;
}

/** Opens the named branch, or else the caller's current one. What the caller may not see is not found. */
export async function openLine(db: Db, caller: Caller, at: { session_id: string; branch?: string }): Promise<Line> {
  const found = await loadSession(db, caller, at.session_id);
  return {
    ...found,
    branch: await loadBranch(db, at.session_id, at.branch ?? currentBranchId(found.session, caller.user)),
  };
}

/** For jobs, which act for nobody. A session that was removed meanwhile gives nothing. */
export async function findLine(db: Db, { session_id, branch_id }: BranchRef): Promise<Line | undefined> {
  const found = await findSession(db, session_id);
  const branch = found && (await findBranch(db, session_id, branch_id));
  return branch && { ...found, branch };
}

export interface Range {
  after: number;
  /** The head, unless given. */
  through?: number;
}

/** One page of a range, oldest first. It is never empty unless the range is, and large events shorten it. */
export async function readEvents(db: Db, { session, branch }: Line, range: Range): Promise<LogEvent[]> {
  const last = Math.min(range.through ?? Infinity, branch.head_position, range.after + PAGE_EVENTS);
  if (last <= range.after) return [];
  const page = selectEvents(db, session.session_id)
    .select(BYTES_BEFORE)
    .where(within(segmentsOf(branch, range.after + 1, last)));
  const rows = await db
    .selectFrom(page.as("page"))
    .selectAll()
    .where("bytes_before", "<", PAGE_BYTES)
    .orderBy("position")
    .execute();
  assertContiguous(session.session_id, rows, range.after);
  return rows.map((row) => toLogEvent(session, row));
}

/** A whole range, a page at a time. */
export async function* readPages(db: Db, line: Line, range: Range): AsyncGenerator<LogEvent[]> {
  for (let after = range.after; ;) {
    const events = await readEvents(db, line, { ...range, after });
    if (events.length === 0) return;
    yield events;
    after += events.length;
  }
}

/** A line's events of a rare type, oldest first; or only the latest few. */
export async function readEventsOfType<T extends EventType>(
  db: Db,
  line: Line,
  type: T,
  latest?: number,
): Promise<LogEvent<T>[]> {
  const query = selectEvents(db, line.session.session_id)
    .where(ofType(type))
    .where(within(segmentsOf(line.branch)))
    .orderBy("position", "desc");
  const rows = await (latest ? query.limit(latest) : query).execute();
  return rows.reverse().map((row) => toLogEvent<T>(line.session, row));
}

/** A hole would make a packet tell a story that never happened, so nothing is read across one. */
function assertContiguous(sessionId: string, rows: readonly { position: number }[], after: number): void {
  const hole = rows.length === 0 ? 0 : rows.findIndex((row, index) => row.position !== after + index + 1);
  if (hole >= 0) {
    throw new ContinuityError("integrity_failure", `The event at position ${after + hole + 1} is missing.`, {
      hint: `Run: agent-continuity verify ${sessionId}`,
    });
  }
}
