// Plain lines with no columns, so that they survive being pasted into a chat.
import { groupBy } from "@agent-continuity/core/group-by";
import { plural } from "@agent-continuity/core/packet/age";
import type { Activity, SessionActivity, Usage } from "@agent-continuity/core/wire/activity";
import { shortId } from "../views/session.ts";
import { clip, oneLine } from "../views/table.ts";
import { relativeTime } from "../views/time.ts";

const TITLE_WIDTH = 80;
const NOTE_WIDTH = 160;

const STATES: Record<SessionActivity["state"], string> = {
  completed: "completed",
  archived: "archived",
  handed_off: "handed off",
  usage_limit: "stopped by a usage limit",
  context_full: "stopped by a full context",
  interrupted: "interrupted",
  error: "stopped by an error",
  running: "in progress now",
  answered: "answered",
  open: "still open",
};

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function activityText(activity: Activity): string {
  const { since, sessions, more_sessions, unindexed_events } = activity;
  const start = new Date(since).toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" });
  const paragraphs = [
    [`${sessions.length > 0 ? "Activity" : "No activity"} since ${start}`],
    ...byPerson(sessions),
    more_sessions > 0 ? [`Not listed: ${plural(more_sessions, "earlier session")}. Raise --limit to see more.`] : [],
    titled("Waiting", activity.waiting.map(waitingLine)),
    tokenLines(activity),
    unindexed_events > 0 ? [`Not counted yet: ${plural(unindexed_events, "event")} that the worker has to index.`] : [],
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? lines.map(oneLine).join("\n") : [])).join("\n\n");
}

function byPerson(sessions: SessionActivity[]): string[][] {
  const users = new Set(sessions.flatMap(({ workers }) => workers.map(({ user }) => user)));
  const namesProject = groupBy(sessions, ({ project }) => [project]).length > 1;
  return [...users].sort().map((user) => {
    const own = sessions.filter(({ workers }) => workers.some((worker) => worker.user === user));
    const tasks = own.filter(({ state }) => state !== "answered");
    const questions = own.length - tasks.length;
    return titled(user, [
      ...tasks.map((task) => taskLine(task, user, namesProject)),
      ...(questions > 0 ? [`${plural(questions, "question")} that changed nothing`] : []),
    ]);
  });
}

function taskLine(task: SessionActivity, user: string, namesProject: boolean): string {
  const agents = task.workers.flatMap((worker) => (worker.user === user && worker.agent) || []);
  const others = new Set(task.workers.flatMap((worker) => (worker.user === user ? [] : worker.user)));
  const details = [
    task.visibility === "private" && "private",
    agents.join(", then "),
    others.size > 0 && `with ${[...others].join(", ")}`,
    namesProject && task.project,
    shortId(task.session_id),
  ];
  const limits =
    task.limits_hit > 0 && task.state !== "usage_limit" ? `, after ${plural(task.limits_hit, "usage limit")}` : "";
  return `${clip(task.title, TITLE_WIDTH)}: ${STATES[task.state]}${limits} (${details.filter(Boolean).join("; ")})`;
}

function waitingLine({ session_id, title, from, to, note, at }: Activity["waiting"][number]): string {
  const line = `For ${to ?? "anyone"}: ${clip(title, TITLE_WIDTH)} (from ${from} ${relativeTime(at)}; ${shortId(session_id)})`;
  return note ? `${line}: ${clip(note, NOTE_WIDTH)}` : line;
}

function tokenLines({ totals }: Activity): string[] {
  if (totals.by_user.length === 0) return [];
  const line = (name: string, usage: Usage) => `${name}: ${usageText(usage)}`;
  return titled(line("Tokens", totals.usage), [
    ...totals.by_user.map(({ user, usage }) => line(`Person ${user}`, usage)),
    ...totals.by_agent.map(({ agent, usage }) => line(`Agent ${agent}`, usage)),
    ...totals.by_model.map(({ model, usage }) => line(`Model ${model ?? "not named"}`, usage)),
  ]);
}

function usageText({ input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd }: Usage): string {
  const parts = [
    `${compact.format(input_tokens)} in`,
    `${compact.format(output_tokens)} out`,
    cache_read_tokens > 0 && `${compact.format(cache_read_tokens)} read from cache`,
    cache_write_tokens > 0 && `${compact.format(cache_write_tokens)} written to cache`,
    cost_usd !== null && `$${cost_usd.toFixed(cost_usd < 0.01 ? 4 : 2)} reported`,
  ];
  return parts.filter(Boolean).join(", ");
}

function titled(title: string, items: string[]): string[] {
  return items.length > 0 ? [title, ...items.map((item) => `- ${item}`)] : [];
}
