import { useEffect } from "preact/hooks";
import { Watched } from "../watched.ts";
import { hrefOf, parsePlace, type Place } from "./place.ts";

export const currentPlace: Watched<Place> = new Watched(parsePlace(location.hash));

addEventListener("hashchange", () => currentPlace.set(parsePlace(location.hash)));

export function goTo(place: Place): void {
  location.hash = hrefOf(place);
}

/** Moves without a step in the history, as a slider does. */
export function replacePlace(place: Place): void {
  history.replaceState(history.state, "", hrefOf(place));
  currentPlace.set(place);
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · agent-continuity`), [title]);
}
