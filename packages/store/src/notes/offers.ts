import { offeredRules, type TaskRules } from "@agent-continuity/core/notes/offers";
import { currentBranchId, custodianOf, type Session } from "@agent-continuity/core/session/session";
import type { OfferedRule } from "@agent-continuity/core/wire/notes";
import { sql, type SqlBool } from "kysely";
import { type Caller, visibleTo } from "../access/caller.ts";
import { findLine } from "../log/read.ts";
import { currentCheckpoint } from "../projections/checkpoints.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";
import type { Store } from "../store.ts";
import { readNoteSessions } from "./read.ts";

const LATEST_TASKS = 100;

/** Only the caller's own words are offered to them. A note that was forgotten is not offered again. */
export async function offersFor(store: Store, caller: Caller, project: string): Promise<OfferedRule[]> {
  const tasks: TaskRules[] = [];
  for (const session of await latestTasks(store, caller, project)) tasks.push(await rulesGiven(store, caller, session));
  const noted = await readNoteSessions(store.db, caller, project);
  return offeredRules(
    tasks,
    noted.flatMap(({ note }) => note?.text ?? []),
    noted.flatMap(({ declined_offer, owner }) => (owner === caller.user && declined_offer) || []),
  );
}

async function latestTasks({ db }: Store, caller: Caller, project: string): Promise<Session[]> {
  // The state is canonical JSON, and names each user who has run on the session.
  const tookPart = sql<SqlBool>`(owner = ${caller.user} or strpos(state, ${`"user":${JSON.stringify(caller.user)}`}) > 0)`;
  const rows = await db
    .selectFrom("sessions")
    .select(SESSION_COLUMNS)
    .where("project", "=", project)
    .where("kind", "=", "task")
    .where("sealed", "=", false)
    .where(visibleTo(caller))
    .where(tookPart)
    .orderBy("updated_at", "desc")
    .limit(LATEST_TASKS)
    .execute();
  return rows.map(toSession);
}

async function rulesGiven(store: Store, { user }: Caller, session: Session): Promise<TaskRules> {
  const line = await findLine(store.db, { session_id: session.session_id, branch_id: currentBranchId(session, user) });
  const rules = line ? (await currentCheckpoint(store, line)).rules : [];
  return {
    sessionId: session.session_id,
    rules: rules.filter(
      ({ branchId, position, author }) => custodianOf(session, { branch_id: branchId, position }, author) === user,
    ),
  };
}
