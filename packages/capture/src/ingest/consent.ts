// Where this user agreed to be captured. It is kept in their home folder, because an agent's settings may have been
// committed by a colleague. The hook reads it on every event, so it stays small.
import { readFileSync } from "node:fs";
import path from "node:path";
import { findWorkTree, realPath } from "@agent-continuity/workspace/work-tree";

/** The place that `install --global` opts in. */
export const EVERYWHERE = "*";

export interface Consent {
  /** The agents that may be captured, by place. */
  places: Record<string, string[]>;
  /** Oldest first, in epoch milliseconds. A pause that still lasts has no `until`. */
  pauses: { since: number; until?: number }[];
}

export function consentFile(home: string): string {
  return path.join(home, "consent.json");
}

/** A file that is missing or damaged grants nothing. */
export function readConsent(home: string): Consent {
  try {
    const { places, pauses } = JSON.parse(readFileSync(consentFile(home), "utf8")) as Consent;
    return { places: { ...places }, pauses: [...pauses] };
  } catch {
    return { places: {}, pauses: [] };
  }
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

/** With `atMs`, whether that moment fell in a pause: what was said then stays out after capture resumes. */
export function isPaused({ pauses }: Consent, atMs?: number): boolean {
  if (atMs === undefined) return pauses.some(({ until }) => until === undefined);
  return pauses.some(({ since, until = Infinity }) => since <= atMs && atMs < until);
}

export function isCaptureOn(home: string, cwd: string, agent?: string): boolean {
  const consent = readConsent(home);
  return !isPaused(consent) && isOptedIn(consent, cwd, agent);
}
