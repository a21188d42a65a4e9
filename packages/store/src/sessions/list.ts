import { ContinuityError } from "@agent-continuity/core/errors";
import { currentBranchId } from "@agent-continuity/core/session/session";
import type { Request } from "@agent-continuity/core/wire/contract";
import { sql, type SqlBool } from "kysely";
import { type Caller, visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { catchUp } from "../history/catch-up.ts";
import { IS_CHAT } from "../history/chats.ts";
import { isRunOf } from "../runs/by-agent.ts";
import type { Db } from "../schema.ts";
import { DATABASE_NOW } from "./load.ts";
import { SESSION_COLUMNS, toBranch, toSession } from "./rows.ts";
import { viewSession } from "./view.ts";

/** An agent that is starting waits for its list of open tasks, so little is indexed for it. */
const BEFORE_OPEN_TASKS = { sessions: 20, steps: 5 };

export const listOperations: Handlers<"listSessions"> = {
  async listSessions(store, caller, request) {
    const { db } = store;
    if (request.open) {
      const latest = sessionsQuery(db, caller, { ...request, open: false }).limit(BEFORE_OPEN_TASKS.sessions);
      await catchUp(store, sql`${latest.clearSelect().select("session_id")}`, BEFORE_OPEN_TASKS.steps);
    }
    const rows = await sessionsQuery(db, caller, request)
      .limit(request.limit + 1)
      .execute();
    const page = rows.slice(0, request.limit).map((row) => ({ session: toSession(row), now: row.now.toISOString() }));

    const sessionIds = page.map(({ session }) => session.session_id);
    const branchIds = page.map(({ session }) => currentBranchId(session, caller.user));
    const branchRows = await db
      .selectFrom("branches")
      .selectAll()
      .where(
        sql<SqlBool>`(session_id, branch_id) in (select * from unnest(${sessionIds}::text[], ${branchIds}::text[]))`,
      )
      .execute();
    const branches = new Map(branchRows.map((row) => [row.session_id, toBranch(row)]));

    const sessions = page.flatMap((found) => {
      const branch = branches.get(found.session.session_id);
      return branch ? [viewSession({ ...found, branch })] : [];
    });
    const last = page.at(-1)?.session;
    return {
      sessions,
      next: last && rows.length > page.length ? `${Date.parse(last.updated_at)}.${last.session_id}` : null,
    };
  },
};

function sessionsQuery(db: Db, caller: Caller, request: Request<"listSessions">) {
  const { status, project, user, for_me, mine, all, after, shared_only } = request;
  let query = db
    .selectFrom("sessions")
    .select([...SESSION_COLUMNS, DATABASE_NOW.as("now")])
    .where("kind", "=", "task")
    .where(visibleTo({ ...caller, shared_only }))
    .orderBy("updated_at", "desc")
    .orderBy("session_id", "desc");
  if (status) query = query.where("status", "=", status);
  else if (!all) query = query.where("status", "!=", "archived");
  if (!all) query = query.where("sealed", "=", false);
  if (request.open) query = query.where("status", "=", "active").where(sql<SqlBool>`not ${IS_CHAT}`);
  if (project) query = query.where("project", "=", project);
  if (user) query = query.where(sql<SqlBool>`lower(owner collate "default") = lower(${user})`);
  if (request.since) query = query.where(sql<SqlBool>`updated_at >= ${request.since}::timestamptz`);
  if (request.agent) query = query.where(workedOnBy(request.agent));
  if (request.stop_reason) query = query.where(stoppedBy(request.stop_reason));
  if (for_me) query = query.where("awaits_user", "=", caller.user).where("status", "=", "active");
  if (mine && !caller.direct)
    query = query.where(sql<SqlBool>`(owner = ${caller.user} or ${caller.user} = any(guests))`);
  return after ? query.where(olderThan(after)) : query;
}

/** The state is canonical JSON, in which a quote inside a string is escaped. */
function stoppedBy(reasons: string[]) {
  return sql<SqlBool>`state like any(${reasons.map((reason) => `%"stop_reason":"${reason}"%`)}::text[])`;
}

function workedOnBy(agent: string) {
  return sql<SqlBool>`exists (select from runs where runs.session_id = sessions.session_id and ${isRunOf(agent)})`;
}

function olderThan(bookmark: string) {
  const [, time, sessionId] = /^(-?\d{1,13})\.(sess_[0-9a-f]{32})$/.exec(bookmark) ?? [];
  if (!time || !sessionId) throw new ContinuityError("invalid_input", "after must be the `next` of an earlier page.");
  return sql<SqlBool>`(updated_at, session_id) < (${new Date(Number(time)).toISOString()}::timestamptz, ${sessionId})`;
}
