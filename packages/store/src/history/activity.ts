import { activityByDay, sessionActivity, type Stint } from "@agent-continuity/core/activity/report";
import { COUNTS, type Counts } from "@agent-continuity/core/activity/tally";
import { totalsOf } from "@agent-continuity/core/activity/totals";
import { groupBy } from "@agent-continuity/core/group-by";
import type { Activity, SessionActivity } from "@agent-continuity/core/wire/activity";
import type { Request } from "@agent-continuity/core/wire/contract";
import { type RawBuilder, sql, type SqlBool } from "kysely";
import { type Caller, visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import type { Db } from "../schema.ts";
import { DATABASE_NOW } from "../sessions/load.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";
import { catchUp } from "./catch-up.ts";
import { IS_CHAT } from "./chats.ts";
import { loadRuns } from "./runs.ts";

type Period = Request<"activity">;

const SUMS = sql.raw(COUNTS.map((name) => `sum(${name})::float8 as ${name}`).join(", "));

export const activityOperations: Handlers<"activity"> = {
  async activity(store, caller, request) {
    const { db } = store;
    const { since, limit, time_zone } = request;
    const inScope = scopeOf(caller, request);
    const active = sql`select session_id from sessions where ${inScope} and updated_at >= ${since}`;
    const unindexed_events = await catchUp(store, active);

    const stints = await readStints(db, active, request);
    const bySession = groupBy(stints.toReversed(), ({ session_id }) => [session_id]);
    const days = activityByDay(stints, time_zone);
    return {
      since,
      sessions: await describeSessions(db, inScope, bySession.slice(0, limit)),
      more_sessions: Math.max(bySession.length - limit, 0),
      waiting: await pendingHandoffs(db, inScope, request),
      days,
      totals: totalsOf(days),
      unindexed_events,
    };
  },
};

/** A session that has moved to another store is counted there. */
function scopeOf(caller: Caller, { project, shared_only }: Period): RawBuilder<SqlBool> {
  return sql`${visibleTo({ ...caller, shared_only })} and kind = 'task' and not sealed ${project ? sql`and project = ${project}` : sql``}`;
}

/** Oldest first. Every time zone begins its days on a quarter of an hour. */
async function readStints(db: Db, sessionIds: RawBuilder<unknown>, { since, user }: Period): Promise<Stint[]> {
  type Row = Counts & Record<"session_id" | "run_id" | "author" | "model", string> & { last_at: Date };
  const { rows } = await sql<Row>`
    select session_id, stint.* from (${sessionIds}) as active, lateral (
      select run_id, author, model, max(last_at) as last_at, ${SUMS} from activity
      where session_id = active.session_id and minute > ${since}::timestamptz - interval '1 minute'
        and last_at >= ${since} ${user ? sql`and lower(author collate "default") = lower(${user})` : sql``}
      group by run_id, author, model, date_bin('15 minutes', minute, 'epoch')
    ) as stint
    order by last_at, session_id, run_id, model
  `.execute(db);
  const runOf = await loadRuns(db, rows);
  return rows.map(({ author, model, last_at, ...row }) => {
    const run = runOf(row);
    const by = { user: author, agent: run?.agent ?? null, model: model || (run?.model ?? null) };
    return { ...row, ...by, last_at: last_at.toISOString() };
  });
}

/** Each group has one session's stints, the latest first. */
async function describeSessions(db: Db, inScope: RawBuilder<SqlBool>, groups: [Stint, ...Stint[]][]) {
  const rows = await db
    .selectFrom("sessions")
    .select([...SESSION_COLUMNS, DATABASE_NOW.as("now"), IS_CHAT.as("is_chat")])
    .where(sql<SqlBool>`session_id = any(${groups.map(([{ session_id }]) => session_id)}::text[]) and ${inScope}`)
    .execute();
  const found = rows.map((row) => {
    const session = toSession(row);
    const latest = { session_id: session.session_id, run_id: session.latest_run?.run_id ?? "" };
    return { session, latest, isChat: Boolean(row.is_chat), now: row.now.toISOString() };
  });
  const runOf = await loadRuns(
    db,
    found.map(({ latest }) => latest),
  );
  const standings = new Map(found.map((each) => [each.session.session_id, { ...each, latestRun: runOf(each.latest) }]));
  return groups.flatMap((stints): SessionActivity[] => {
    const standing = standings.get(stints[0].session_id);
    return standing ? [sessionActivity(standing, stints.toReversed())] : [];
  });
}

async function pendingHandoffs(db: Db, inScope: RawBuilder<SqlBool>, { since, user }: Period) {
  const open = db.selectFrom("sessions").select(SESSION_COLUMNS).where(inScope).where("status", "=", "active");
  const rows = await open
    .where("awaits_user", "is not", null)
    .union(open.where("updated_at", ">=", new Date(since)).where("state", "like", '%"pending":true%'))
    .orderBy("updated_at", "desc")
    .execute();
  return rows.map(toSession).flatMap(({ session_id, title, project, handoff }): Activity["waiting"] => {
    if (!handoff) return [];
    const { from, to, note, at } = handoff;
    const concernsUser =
      user === undefined || [from, to ?? user].some((one) => one.toLowerCase() === user.toLowerCase());
    return concernsUser ? [{ session_id, title, project, from, to, note, at }] : [];
  });
}
