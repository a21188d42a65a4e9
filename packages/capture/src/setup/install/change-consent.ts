import { writeConfigFile } from "@agent-continuity/home/config-file";
import { type Consent, consentFile, isPaused, readConsent } from "../../ingest/consent.ts";

export function withAgents(consent: Consent, place: string, agents: string[]): Consent {
  return withPlace(consent, place, [...new Set([...(consent.places[place] ?? []), ...agents])].sort());
}

export function withoutAgents(consent: Consent, place: string, agents: string[]): Consent {
  return withPlace(
    consent,
    place,
    (consent.places[place] ?? []).filter((agent) => !agents.includes(agent)),
  );
}

function withPlace(consent: Consent, place: string, after: string[]): Consent {
  const { [place]: before = [], ...elsewhere } = consent.places;
  const changed = (from: string[], to: string[], opted: "in" | "out") =>
    to.filter((agent) => !from.includes(agent)).map((agent) => ({ at: Date.now(), place, agent, opted }));
  return {
    ...consent,
    places: after.length === 0 ? elsewhere : { ...consent.places, [place]: after },
    changes: [...consent.changes, ...changed(before, after, "in"), ...changed(after, before, "out")],
  };
}

export function saveConsent(home: string, consent: Consent): void {
  writeConfigFile(consentFile(home), consent);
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
