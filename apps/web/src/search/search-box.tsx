import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import { goTo } from "../routing/location.ts";
import { hrefOf, type Place, type SearchPlace } from "../routing/place.ts";
import { Watched } from "../watched.ts";

/** Counts the searches that were the same as the one shown, and so changed no address. */
export const repeats: Watched<number> = new Watched(0);

export function SearchBox({ place }: { place: Place }): VNode {
  const query = ("q" in place && place.q) || "";
  const [typed, setTyped] = useState(query);
  const field = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<EventTarget | null>(null);
  useLayoutEffect(() => setTyped(query), [query]);

  const search = (event: Event) => {
    event.preventDefault();
    const next: SearchPlace = { ...(place.view === "search" && place), view: "search", q: typed.trim() };
    if (hrefOf(next) === hrefOf(place)) repeats.set(repeats.value + 1);
    else goTo(next);
    // So that `j` goes to the first hit, and a phone's keyboard out of the way.
    field.current?.blur();
  };
  const leave = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    field.current?.blur();
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus({ preventScroll: true });
  };
  return (
    <form class="search-box" role="search" onSubmit={search}>
      <Icon name="search" />
      <input
        id="search"
        ref={field}
        type="search"
        aria-label="Search all sessions"
        aria-keyshortcuts="/"
        placeholder="Search"
        autocomplete="off"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onFocus={(event) => (cameFrom.current = event.relatedTarget)}
        onKeyDown={leave}
      />
      <kbd class="wide-only">/</kbd>
    </form>
  );
}
