// Every view as a URL. It is in the fragment, so it needs nothing of a proxy, and searches stay out of access logs.
import type { SearchKind } from "@agent-continuity/core/wire/search";

export const FILTERS = ["active", "for-me", "limit", "completed", "archived"] as const;
export const PANELS = ["checkpoint", "work", "packet", "branches"] as const;
export const KINDS: readonly SearchKind[] = ["request", "decision", "edit", "failure"];
export const PERIODS = ["day", "week", "month", "year"] as const;

export type Period = (typeof PERIODS)[number];
export type Filter = (typeof FILTERS)[number];
export type Panel = (typeof PANELS)[number];

export interface SessionsPlace {
  view: "sessions";
  filter?: Filter;
  project?: string;
  /** How far back the list goes. */
  pages?: number;
}

export interface SessionPlace {
  view: "session";
  id: string;
  branch?: string;
  /** The position of the event to show. */
  at?: number;
  /** The search that led to that event, whose words are marked in it. */
  q?: string;
  panel?: Panel;
  budget?: number;
  /** The position of the recorded work to show, and the file of it. */
  work?: number;
  file?: string;
  /** The branch to compare with. */
  compare?: string;
}

export interface SearchPlace {
  view: "search";
  q: string;
  kind?: SearchKind;
  past?: Period;
  agent?: string;
  user?: string;
  project?: string;
}

export interface ActivityPlace {
  view: "activity";
  since?: string;
  user?: string;
  project?: string;
}

export interface NotesPlace {
  view: "notes";
  project?: string;
}

export type Place =
  | SessionsPlace
  | SessionPlace
  | SearchPlace
  | ActivityPlace
  | NotesPlace
  | { view: "people" | "invite" | "unknown" };

export function parsePlace(fragment: string): Place {
  const [, path = "", search] = /^#?\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  const query = new URLSearchParams(search);
  const text = (name: string) => query.get(name) || undefined;
  const number = (name: string) => (/^[1-9]\d{0,8}$/.test(text(name) ?? "") ? Number(text(name)) : undefined);
  const oneOf = <T>(name: string, values: readonly T[]) => values.find((value) => value === text(name));

  if (path === "") {
    return { view: "sessions", filter: oneOf("filter", FILTERS), project: text("project"), pages: number("pages") };
  }
  if (path === "search") {
    const filters = { kind: oneOf("kind", KINDS), past: oneOf("past", PERIODS), agent: text("agent") };
    return { view: path, q: text("q") ?? "", ...filters, user: text("user"), project: text("project") };
  }
  if (path === "activity") return { view: path, since: text("since"), user: text("user"), project: text("project") };
  if (path === "notes") return { view: path, project: text("project") };
  if (path === "people" || path === "invite") return { view: path };
  const id = /^sessions\/(sess_[0-9a-f]{32})$/.exec(path)?.[1];
  if (!id) return { view: "unknown" };
  return {
    view: "session",
    id,
    branch: text("branch"),
    at: number("at"),
    q: text("q"),
    panel: oneOf("panel", PANELS),
    budget: number("budget"),
    work: number("work"),
    file: text("file"),
    compare: text("compare"),
  };
}

export function hrefOf(place: Place): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(place)) {
    if (name !== "view" && name !== "id" && value !== undefined) query.set(name, String(value));
  }
  return `#/${pathOf(place)}${query.size > 0 ? `?${query}` : ""}`;
}

function pathOf(place: Place): string {
  if (place.view === "session") return `sessions/${place.id}`;
  return place.view === "sessions" ? "" : place.view;
}
