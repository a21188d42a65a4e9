import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { DayActivity } from "@agent-continuity/core/wire/activity";
import type { VNode } from "preact";
import { agentTitle } from "../parts/agent.tsx";
import { compact, grouped } from "../parts/wording.ts";
import { axisTop, dayOf, type Dimension, type Measure, sharesOf, sumOf } from "./series.ts";

interface Props {
  rows: DayActivity[];
  by: Dimension;
  measure: Measure;
}

const COLOURS = 8;
const DATES_LABELLED = 7;
const shortDate = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** A column for each day, stacked by agent or by person. */
export function DayChart({ rows, by, measure, days }: Props & { days: Date[] }): VNode {
  const names = sharesOf(rows, by, measure).map(({ name }) => name);
  const columns = days.map((date) => {
    const ofDay = rows.filter(({ day }) => day === dayOf(date));
    const shares = sharesOf(ofDay, by, measure).sort(
      (one, other) => names.indexOf(one.name) - names.indexOf(other.name),
    );
    return { label: shortDate.format(date), total: sumOf(ofDay, measure), shares };
  });
  const top = axisTop(Math.max(...columns.map(({ total }) => total)));
  const labelEvery = Math.ceil(days.length / DATES_LABELLED);
  return (
    <>
      <div class="day-chart">
        <div class="axis" aria-hidden="true">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{compact(value)}</span>
          ))}
        </div>
        <ol>
          {columns.map(({ label, total, shares }, index) => {
            const labelsAfter = (days.length - 1 - index) / labelEvery;
            const lines = [
              `${label}: ${grouped(total)}`,
              ...shares.map(({ name, value }) => `${titleOf(by, name)}: ${grouped(value)}`),
            ];
            return (
              <li key={label} title={lines.join("\n")} aria-label={lines.join(", ")}>
                {shares.map(({ name, value }) => (
                  <i key={name} {...colourOf(by, name, names)} style={{ height: `${(100 * value) / top}%` }} />
                ))}
                {Number.isInteger(labelsAfter) && (
                  <span aria-hidden="true" class={labelsAfter % 2 === 1 ? "wide-only" : undefined}>
                    {label}
                  </span>
                )}
              </li>
            );
          })}
        </ol>
      </div>
      <div class="legend">
        {names.map((name) => (
          <span key={name} class="agent" {...colourOf(by, name, names)}>
            <bdi>{titleOf(by, name)}</bdi>
          </span>
        ))}
      </div>
    </>
  );
}

export function ShareChart({ rows, by, measure }: Props): VNode {
  const shares = sharesOf(rows, by, measure);
  const names = shares.map(({ name }) => name);
  const largest = shares[0]?.value ?? 0;
  if (largest === 0) return <p class="muted">None</p>;
  return (
    <ol class="share-chart">
      {shares.map(({ name, value }) => (
        <li key={name} title={grouped(value)}>
          <bdi>{titleOf(by, name)}</bdi>
          <span class="muted">{compact(value)}</span>
          <i {...(by !== "model" && colourOf(by, name, names))} style={{ width: `${(100 * value) / largest}%` }} />
        </li>
      ))}
    </ol>
  );
}

function titleOf(by: Dimension, name: string): string {
  return forTerminal(by === "agent" ? agentTitle(name) : name);
}

/** An agent has its own colour. People take theirs in turn. */
function colourOf(by: Dimension, name: string, names: string[]) {
  return by === "agent" ? { "data-agent": name } : { "data-colour": names.indexOf(name) % COLOURS };
}
