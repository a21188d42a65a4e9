// Where and when this user agreed to be captured. It is kept in their home folder, because an agent's settings may have
// been committed by a colleague. The hook reads it on every event, so it stays small.
import { existsSync } from "node:fs";
import path from "node:path";
import { isObject, readConfigFile, unusableFile } from "@agent-continuity/home/config-file";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import type { TimeSpan } from "./spans.ts";

/** The place that `install --global` opts in. */
export const EVERYWHERE = "*";

export interface Consent {
  /** The agents that may be captured, by place. */
  places: Record<string, string[]>;
  /** Oldest first, in epoch milliseconds. A pause that still lasts has no `until`. */
  pauses: { since: number; until?: number }[];
  /** How `places` came to be, oldest first. */
  changes: { at: number; place: string; agent: string; opted: "in" | "out" }[];
}

export function consentFile(home: string): string {
  return path.join(home, "consent.json");
}

/** A missing file grants nothing. A damaged one is an error, since it may have held a pause. */
export function readConsent(home: string): Consent {
  const file = consentFile(home);
  if (!existsSync(file)) return { places: {}, pauses: [], changes: [] };
  const { places, pauses, changes = [] } = readConfigFile(file);
  const isSound =
    isObject(places) &&
    Object.values(places).every(Array.isArray) &&
    isListOf(pauses, ({ since, until = 0 }) => typeof since === "number" && typeof until === "number") &&
    isListOf(changes, ({ at }) => typeof at === "number");
  if (isSound) return { places, pauses, changes } as Consent;
  throw unusableFile(file, "its places, pauses or changes are not as they were written");
}

function isListOf(value: unknown, isItem: (item: Record<string, unknown>) => boolean): boolean {
  return Array.isArray(value) && value.every((item) => isObject(item) && isItem(item));
}

/** A clone with all its work trees is one place. Outside a repository, the place is the folder alone. */
export function placeOf(cwd: string): string {
  return findWorkTree(cwd)?.commonDir ?? realPath(cwd);
}

/** Whether `agent`, or without it any agent, is opted in for the folder. */
export function isOptedIn({ places }: Consent, cwd: string, agent?: string): boolean {
  const agents = [...(places[EVERYWHERE] ?? []), ...(places[placeOf(cwd)] ?? [])];
  return agent === undefined ? agents.length > 0 : agents.includes(agent);
}

export function isPaused({ pauses }: Consent): boolean {
  return pauses.some(({ until }) => until === undefined);
}

export function isCaptureOn(home: string, cwd: string, agent?: string): boolean {
  const consent = readConsent(home);
  return !isPaused(consent) && isOptedIn(consent, cwd, agent);
}

/**
 * The pauses, and the times between an `uninstall` and the next `install`. What was said then stays out. Until that
 * `install`, a conversation that began after the `uninstall` is free for `continue`, which needs no hooks.
 */
export function privateSpans(
  { places, pauses, changes }: Consent,
  cwd: string,
  agent: string,
  beganMs: number,
): TimeSpan[] {
  const scopes = [EVERYWHERE, placeOf(cwd)];
  const own = changes.filter((change) => change.agent === agent && scopes.includes(change.place));
  const wasOptedIn = (scope: string) => {
    const first = own.find(({ place }) => place === scope);
    return first ? first.opted === "out" : places[scope]?.includes(agent);
  };
  const optedIn = new Set(scopes.filter(wasOptedIn));
  const spans: TimeSpan[] = pauses.map(({ since, until }) => ({ fromMs: since, toMs: until }));
  let leftAtMs: number | undefined;
  for (const { at, place, opted } of own) {
    if (opted === "in" && leftAtMs !== undefined) spans.push({ fromMs: leftAtMs, toMs: at });
    if (opted === "in") optedIn.add(place);
    else optedIn.delete(place);
    leftAtMs = optedIn.size === 0 ? at : undefined;
  }
  if (leftAtMs !== undefined && beganMs < leftAtMs) spans.push({ fromMs: leftAtMs });
  return spans;
}
