// From tallies to what `activity` shows.
import { groupBy } from "../group-by.ts";
import type { Run } from "../session/run.ts";
import type { Session } from "../session/session.ts";
import type { DayActivity, SessionActivity, Usage } from "../wire/activity.ts";
import { addCounts, type Counts, NANOS_PER_USD, noCounts } from "./tally.ts";

/** What one person did in one run, within a stretch of time that no midnight of any time zone divides. */
export interface Stint extends Counts {
  session_id: string;
  user: string;
  agent: string | null;
  model: string | null;
  last_at: string;
}

export interface Standing {
  session: Session;
  latestRun: Run | undefined;
  isChat: boolean;
  now: string;
}

/** An agent that is killed never ends its turn, so a run that has been silent for this long is not at work. */
const SILENCE_MS = 30 * 60_000;

/** `stints` are the session's own, oldest first. */
export function sessionActivity(standing: Standing, stints: readonly Stint[]): SessionActivity {
  const { session_id, title, project, visibility, updated_at } = standing.session;
  const withAgent = new Set(stints.flatMap(({ user, agent }) => (agent === null ? [] : user)));
  const worked = stints.filter(({ user, agent }) => agent !== null || !withAgent.has(user));
  return {
    session_id,
    title,
    project,
    visibility,
    state: stateOf(standing),
    workers: groupBy(worked, ({ user, agent }) => [user, agent]).map(([{ user, agent }]) => ({ user, agent })),
    ...sumOf(stints),
    last_active_at: stints.at(-1)?.last_at ?? updated_at,
  };
}

export function activityByDay(stints: readonly Stint[], timeZone: string): DayActivity[] {
  // Swedish dates are written as ISO 8601 has them.
  const calendar = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short" });
  const dated = stints.flatMap(({ agent, ...stint }) =>
    agent === null ? [] : { ...stint, agent, day: calendar.format(new Date(stint.last_at)) },
  );
  return groupBy(dated, ({ day, user, agent, model }) => [day, user, agent, model]).map((group) => {
    const [{ day, user, agent, model }] = group;
    return { day, user, agent, model, ...sumOf(group) };
  });
}

function stateOf({ session, latestRun, isChat, now }: Standing): SessionActivity["state"] {
  if (session.status !== "active") return session.status;
  if (session.handoff?.pending) return "handed_off";
  if (session.latest_run?.stop_reason) return session.latest_run.stop_reason;
  if (latestRun?.status === "failed") return "error";
  if (isChat) return "answered";
  const isRecent = Date.parse(now) - Date.parse(session.updated_at) < SILENCE_MS;
  return latestRun?.status === "running" && isRecent ? "running" : "open";
}

function sumOf(stints: readonly Counts[]): { requests: number; limits_hit: number; usage: Usage } {
  const sum = stints.reduce(addCounts, noCounts());
  const { requests, limits_hit, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = sum;
  const cost_usd = sum.cost_nanos > 0 ? sum.cost_nanos / NANOS_PER_USD : null;
  return {
    requests,
    limits_hit,
    usage: { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd },
  };
}
