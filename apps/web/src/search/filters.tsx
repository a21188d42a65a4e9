import type { SearchKind } from "@agent-continuity/core/wire/search";
import type { VNode } from "preact";
import { agentNames, agentTitle } from "../parts/agent.tsx";
import { Select } from "../parts/select.tsx";
import { goTo } from "../routing/location.ts";
import { hrefOf, KINDS, type Period, PERIODS, type SearchPlace } from "../routing/place.ts";

const DAY_MS = 86_400_000;
const DAYS: Record<Period, number> = { day: 1, week: 7, month: 31, year: 365 };
const KIND_TITLES: Record<SearchKind, string> = {
  request: "Requests",
  decision: "Decisions",
  edit: "Edits",
  failure: "Failures",
};

export function startOf(period: Period): string {
  return new Date(Date.now() - DAYS[period] * DAY_MS).toISOString();
}

export function isFiltered({ kind, past, agent, user, project }: SearchPlace): boolean {
  return (kind ?? past ?? agent ?? user ?? project) !== undefined;
}

/** The people and projects to offer. */
export interface Known {
  users: string[];
  projects: string[];
}

export function Filters({ place, known }: { place: SearchPlace; known: Known }): VNode {
  return (
    <div class="search-filters" role="group" aria-label="Filters">
      <Filter place={place} field="kind" noun="kind" values={KINDS} titleOf={(kind) => KIND_TITLES[kind]} />
      <Filter place={place} field="past" noun="time" values={PERIODS} titleOf={(period) => `Past ${period}`} />
      <Filter place={place} field="agent" noun="agent" values={agentNames()} titleOf={agentTitle} />
      <Filter place={place} field="user" noun="person" values={known.users} />
      <Filter place={place} field="project" noun="project" values={known.projects} />
      {isFiltered(place) && <a href={hrefOf({ view: "search", q: place.q })}>Clear</a>}
    </div>
  );
}

interface FilterProps<Value> {
  place: SearchPlace;
  field: Exclude<keyof SearchPlace, "view" | "q">;
  noun: string;
  values: readonly Value[];
  titleOf?: (value: Value) => string;
}

function Filter<Value extends string>({ place, field, noun, values, titleOf = String }: FilterProps<Value>): VNode {
  return (
    <Select
      label={`Filter by ${noun}`}
      value={place[field]}
      options={[["", `Any ${noun}`], ...values.map((value) => [value, titleOf(value)] as const)]}
      onChoose={(value) => goTo({ ...place, [field]: value })}
    />
  );
}
