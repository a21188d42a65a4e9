import { ContinuityError } from "@agent-continuity/core/errors";
import { idPattern } from "@agent-continuity/core/ids";
import type { Segment } from "@agent-continuity/core/log/ancestry";
import type { Branch } from "@agent-continuity/core/session/branch";
import type { Run } from "@agent-continuity/core/session/run";
import type { Session } from "@agent-continuity/core/session/session";
import { type RawBuilder, sql } from "kysely";
import { type Caller, maySee, notFound, reachesProject } from "../access/caller.ts";
import type { Db } from "../schema.ts";
import { SESSION_COLUMNS, toBranch, toRun, toSession } from "./rows.ts";

export const DATABASE_NOW: RawBuilder<Date> = sql<Date>`clock_timestamp()::timestamptz(3)`;

const BRANCH_ID = idPattern("br");

export interface SessionAt {
  session: Session;
  /** The database's clock. */
  now: string;
}

export async function findSession(db: Db, sessionId: string, lock?: "for update"): Promise<SessionAt | undefined> {
  const row = db.selectFrom("sessions").select(SESSION_COLUMNS).where("session_id", "=", sessionId);
  // The clock is read outside the subquery, and so after any wait for the lock.
  const found = await db
    .selectFrom((lock ? row.forUpdate() : row).as("row"))
    .selectAll()
    .select(DATABASE_NOW.as("now"))
    .executeTakeFirst();
  return found && { session: toSession(found), now: found.now.toISOString() };
}

export async function loadSession(db: Db, caller: Caller, sessionId: string, lock?: "for update"): Promise<SessionAt> {
  const found = await findSession(db, sessionId, lock);
  if (found && maySee(caller, found.session)) return found;
  throw await missingSessionError(db, caller, sessionId);
}

export async function missingSessionError(db: Db, caller: Caller, sessionId: string): Promise<ContinuityError> {
  const grave = await db.selectFrom("tombstones").selectAll().where("session_id", "=", sessionId).executeTakeFirst();
  const mayKnow = grave && (caller.direct || (grave.owner === caller.user && reachesProject(caller, grave.project)));
  return mayKnow ? goneError(grave) : notFound(`Session ${sessionId}`, "See yours with: agent-continuity list --all");
}

export function goneError(grave: { session_id: string; reason: string; removed_at: Date }): ContinuityError {
  return new ContinuityError(
    "gone",
    `Session ${grave.session_id} was ${grave.reason} at ${grave.removed_at.toISOString()}.`,
    {
      hint: "To record its transcript again: agent-continuity import FILE --revive",
    },
  );
}

export function isBranchId(idOrName: string): boolean {
  return BRANCH_ID.test(idOrName);
}

export async function findBranch(db: Db, sessionId: string, idOrName: string): Promise<Branch | undefined> {
  const row = await db
    .selectFrom("branches")
    .selectAll()
    .where("session_id", "=", sessionId)
    .where(isBranchId(idOrName) ? "branch_id" : "name", "=", idOrName)
    .executeTakeFirst();
  return row && toBranch(row);
}

export async function loadBranch(db: Db, sessionId: string, idOrName: string): Promise<Branch> {
  const branch = (await findBranch(db, sessionId, idOrName)) ?? (await findByPrefix(db, sessionId, idOrName));
  if (!branch) throw notFound(`Branch ${idOrName}`, `See them with: agent-continuity branch-list ${sessionId}`);
  return branch;
}

async function findByPrefix(db: Db, sessionId: string, prefix: string): Promise<Branch | undefined> {
  if (!prefix.startsWith("br_")) return undefined;
  const matches = (await loadBranches(db, sessionId)).filter(({ branch_id }) => branch_id.startsWith(prefix));
  if (matches.length > 1) {
    throw new ContinuityError("invalid_input", `More than one branch starts with ${prefix}.`, {
      hint: "Type more of the id.",
    });
  }
  return matches[0];
}

/** A session's branches, parents before their forks. */
export async function loadBranches(db: Db, sessionId: string): Promise<Branch[]> {
  const rows = await db
    .selectFrom("branches")
    .select([
      "session_id",
      "branch_id",
      "name",
      "reason",
      "head_position",
      "head_hash",
      "written_at",
      "renewed_at",
      "state",
    ])
    .where("session_id", "=", sessionId)
    .orderBy("branch_id")
    .execute();
  const branches = rows
    .map((row) => toBranch({ ...row, ancestry: null }))
    .sort((a, b) => a.fork_position - b.fork_position);
  // The stored ancestries together grow with the square of the depth, so each is made from its parent's instead.
  const ancestries = new Map<string | undefined, Segment[]>();
  for (const branch of branches) {
    branch.ancestry = (ancestries.get(branch.ancestry[0]?.branch_id) ?? []).concat(branch.ancestry);
    ancestries.set(branch.branch_id, branch.ancestry);
  }
  return branches.sort((a, b) => a.created_epoch - b.created_epoch);
}

export async function findRun(db: Db, sessionId: string, runId: string): Promise<Run | undefined> {
  const row = await db
    .selectFrom("runs")
    .select("state")
    .where("session_id", "=", sessionId)
    .where("run_id", "=", runId)
    .executeTakeFirst();
  return row && toRun(row);
}
