// Where the reader was in each entry of the browser's history, so that Back and reload can return there. The browser
// does this only for a page that scrolls as a whole, and whose content is there at once.
import { currentPlace } from "./location.ts";
import { hrefOf, parsePlace } from "./place.ts";

const STORAGE_KEY = "agent-continuity visits";
const MAX_VISITS = 100;

export interface Visit {
  /** In a list: how far it was scrolled, and the link that had the focus. */
  scrollTop?: number;
  focusedHref?: string;
  /** In a timeline: the first row in sight, or none at the end. It holds while the address has the same `at`. */
  reading?: { at?: number; position?: number; offset: number };
}

const visits = new Map<string, Visit>(stored());

let key = keyOfEntry();

currentPlace.watch(() => (key = keyOfEntry()));
// A link to the address that is already shown wipes the entry's key.
addEventListener("popstate", () => {
  const isSame = hrefOf(parsePlace(location.hash)) === hrefOf(currentPlace.value);
  if (isSame) history.replaceState(key, "");
});
addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...visits].slice(-MAX_VISITS)));
  } catch {
    // A browser that blocks site data forgets the places on reload.
  }
});

/** The record of the history's present entry, to read and to write on. */
export function currentVisit(): Visit {
  const visit = visits.get(key) ?? {};
  visits.set(key, visit);
  return visit;
}

function keyOfEntry(): string {
  if (typeof history.state !== "string") history.replaceState(String(Math.random()), "");
  return history.state as string;
}

function stored(): [string, Visit][] {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]") as [string, Visit][];
  } catch {
    return [];
  }
}
