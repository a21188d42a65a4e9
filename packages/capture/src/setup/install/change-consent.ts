import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import { type Consent, consentFile, isPaused, readConsent } from "../../ingest/consent.ts";

export function withAgents(consent: Consent, place: string, agents: string[]): Consent {
  const allowed = new Set([...(consent.places[place] ?? []), ...agents]);
  return { ...consent, places: { ...consent.places, [place]: [...allowed].sort() } };
}

export function withoutAgents(consent: Consent, place: string, agents: string[]): Consent {
  const { [place]: allowed = [], ...elsewhere } = consent.places;
  const left = allowed.filter((agent) => !agents.includes(agent));
  return { ...consent, places: left.length === 0 ? elsewhere : { ...consent.places, [place]: left } };
}

export function saveConsent(home: string, consent: Consent): void {
  writeDurably(consentFile(privateFolder(home)), `${JSON.stringify(consent, null, 2)}\n`);
}

/** Pauses or resumes capture everywhere. Returns whether that changed anything. */
export function setPaused(home: string, paused: boolean): boolean {
  const consent = readConsent(home);
  if (isPaused(consent) === paused) return false;
  const now = Date.now();
  const pauses = paused
    ? [...consent.pauses, { since: now }]
    : consent.pauses.map((pause) => ({ until: now, ...pause }));
  saveConsent(home, { ...consent, pauses });
  return true;
}
