import type { Client } from "@agent-continuity/client/client";
import { totalsOf, totalUsage } from "@agent-continuity/core/activity/totals";
import { groupBy } from "@agent-continuity/core/group-by";
import type { Activity } from "@agent-continuity/core/wire/activity";
import type { Input } from "@agent-continuity/core/wire/contract";

const DEFAULT_LIMIT = 200;

/** The activity of all the stores as one report, with days as this machine has them. */
export async function activityIn(stores: Client[], request: Input<"activity">): Promise<Activity> {
  const { since, limit = DEFAULT_LIMIT } = request;
  // A TZ that is no name, such as UTC+3, gives none.
  const time_zone = new Intl.DateTimeFormat().resolvedOptions().timeZone?.replace("Etc/Unknown", "UTC");
  const reports = await Promise.all(stores.map((store) => store.activity({ time_zone, ...request })));
  const sessions = reports
    .flatMap((report) => report.sessions)
    .sort((one, other) => other.last_active_at.localeCompare(one.last_active_at));
  const allDays = reports.flatMap((report) => report.days).sort((one, other) => one.day.localeCompare(other.day));
  const days = groupBy(allDays, ({ day, user, agent, model }) => [day, user, agent, model]).map((rows) => ({
    ...rows[0],
    requests: sum(rows, "requests"),
    limits_hit: sum(rows, "limits_hit"),
    usage: totalUsage(rows),
  }));
  return {
    since,
    sessions: sessions.slice(0, limit),
    more_sessions: sum(reports, "more_sessions") + Math.max(sessions.length - limit, 0),
    waiting: reports.flatMap((report) => report.waiting),
    days,
    totals: totalsOf(days),
    unindexed_events: sum(reports, "unindexed_events"),
  };
}

function sum<Field extends string>(rows: Record<Field, number>[], field: Field): number {
  return rows.reduce((total, row) => total + row[field], 0);
}
