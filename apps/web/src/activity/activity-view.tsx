import type { Activity } from "@agent-continuity/core/wire/activity";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useProjects } from "../api/use-projects.ts";
import { useQuery } from "../api/use-query.ts";
import { Select } from "../parts/select.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { compact, counted, grouped } from "../parts/wording.ts";
import { goTo, useTitle } from "../routing/location.ts";
import type { ActivityPlace } from "../routing/place.ts";
import { DayChart, ShareChart } from "./charts.tsx";
import { lastDays, MEASURES, sumOf } from "./series.ts";
import { Tasks, Waiting } from "./task-lists.tsx";

const PERIODS = [
  ["1d", "Today"],
  ["2d", "Since yesterday"],
  ["7d", "The last 7 days"],
  ["30d", "The last 30 days"],
  ["90d", "The last 90 days"],
] as const;
const DIMENSIONS = { user: "person", agent: "agent", model: "model" } as const;
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export function ActivityView({ place }: { place: ActivityPlace }): VNode {
  useTitle("Activity");
  const { user, project } = place;
  const period = PERIODS.find(([value]) => value === place.since)?.[0] ?? "7d";
  const projects = useProjects().data ?? [];
  const query = useQuery(
    async (signal) => {
      const days = lastDays(parseInt(period), new Date());
      const time_zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
      const request = { since: days[0]?.toISOString() ?? "", time_zone, project };
      const [everyone, chosen] = await Promise.all([
        call("activity", request, { signal }),
        user === undefined ? undefined : call("activity", { ...request, user }, { signal }),
      ]);
      return { days, activity: chosen ?? everyone, people: peopleIn(everyone) };
    },
    [period, user, project],
    { refreshMs: 30_000 },
  );
  const optionsOf = (all: string, names: string[] = []) => [
    ["", all] as const,
    ...names.map((name) => [name, name] as const),
  ];

  return (
    <div class="page">
      <header class="page-heading">
        <h1>Activity</h1>
        <div class="buttons">
          <Select
            label="Period"
            value={period}
            options={[...PERIODS]}
            onChoose={(since) => goTo({ ...place, since })}
          />
          <Select
            label="Person"
            value={user}
            options={optionsOf("Everyone", query.data?.people)}
            onChoose={(chosen) => goTo({ ...place, user: chosen })}
          />
          <Select
            label="Project"
            value={project}
            options={optionsOf("Every project", projects)}
            onChoose={(chosen) => goTo({ ...place, project: chosen })}
          />
        </div>
      </header>
      <Loaded query={query}>
        {({ activity, days }) => (
          <div class="activity" aria-busy={query.isStale}>
            {activity.unindexed_events > 0 && (
              <p class="notice">The figures do not yet count {counted(activity.unindexed_events, "new event")}.</p>
            )}
            {activity.sessions.length > 0 ? (
              <Charts activity={activity} days={days} />
            ) : (
              <Empty title="Nothing happened in this period" />
            )}
            <Waiting {...activity} />
            {activity.sessions.length > 0 && <Tasks {...activity} />}
          </div>
        )}
      </Loaded>
    </div>
  );
}

function peopleIn({ sessions, days }: Activity): string[] {
  return [...new Set([...days, ...sessions.flatMap(({ workers }) => workers)].map(({ user }) => user))].sort();
}

function Charts({ activity, days }: { activity: Activity; days: Date[] }): VNode {
  const { days: rows, sessions, more_sessions, totals } = activity;
  const [chosen, choose] = useState<keyof typeof MEASURES>();
  const [by, setBy] = useState<"agent" | "user">("agent");
  const shown = chosen ?? (sumOf(rows, MEASURES.Tokens) > 0 ? "Tokens" : "Requests");
  const measure = MEASURES[shown];
  const { cost_usd, cache_read_tokens } = totals.usage;
  const remarks = {
    Tokens: `${compact(cache_read_tokens)} read from a cache`,
    "Output tokens": false,
    Requests: `in ${counted(sessions.length + more_sessions, "task")}`,
    "Limits hit": false,
  };
  return (
    <>
      <div class="figures" role="group" aria-label="What the charts show">
        {(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((name) => (
          <button
            key={name}
            aria-pressed={name === shown}
            title={grouped(sumOf(rows, MEASURES[name]))}
            onClick={() => choose(name)}
          >
            <span class="muted">{name}</span>
            <b>{compact(sumOf(rows, MEASURES[name]))}</b>
            <span class="muted small">{remarks[name]}</span>
          </button>
        ))}
      </div>
      {cost_usd !== null && (
        <p class="muted small">The agents that report a cost put it at {dollars.format(cost_usd)}.</p>
      )}
      {days.length > 1 && (
        <section class="chart" aria-label="By day">
          <div class="spread">
            <h2>{shown} by day</h2>
            <div class="choices" role="group" aria-label="Colours">
              {(["agent", "user"] as const).map((each) => (
                <button key={each} aria-pressed={each === by} onClick={() => setBy(each)}>
                  By {DIMENSIONS[each]}
                </button>
              ))}
            </div>
          </div>
          <DayChart {...{ rows, by, measure, days }} />
        </section>
      )}
      <div class="share-charts">
        {(["user", "agent", "model"] as const).map((each) => (
          <section key={each} class="chart" aria-label={`By ${DIMENSIONS[each]}`}>
            <h2>
              {shown} by {DIMENSIONS[each]}
            </h2>
            <ShareChart rows={rows} by={each} measure={measure} />
          </section>
        ))}
      </div>
    </>
  );
}
