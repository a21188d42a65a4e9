import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { currentVisit, type Visit } from "./visit.ts";

const READER_ACTS = ["wheel", "pointerdown", "keydown"];

/** For the element that scrolls a view: a new visit starts at its top, and an earlier one where it was left. */
export function useKeptPlace(): RefObject<HTMLElement | null> {
  const view = useRef<HTMLElement>(null);
  const visit = currentVisit();
  useLayoutEffect(() => (view.current ? keepPlace(view.current, visit) : undefined), [visit]);
  return view;
}

function keepPlace(view: HTMLElement, visit: Visit): () => void {
  const { scrollTop = 0, focusedHref } = visit;
  const stop = new AbortController();
  const options = { signal: stop.signal, passive: true };

  // The content comes later, and in steps, so the place is taken again at each until the reader acts.
  const restore = () => {
    view.scrollTop = scrollTop;
    const rows = [...view.querySelectorAll<HTMLAnchorElement>("a[data-row]")];
    if (document.activeElement === document.body) {
      rows.find(({ hash }) => hash === focusedHref)?.focus({ preventScroll: true });
    }
  };
  const content = new MutationObserver(restore);
  if (scrollTop > 0 || focusedHref) content.observe(view, { childList: true, subtree: true });
  restore();

  let isRestoring = true;
  const takeOver = () => {
    isRestoring = false;
    content.disconnect();
  };
  const onScroll = () => {
    const reachable = Math.min(scrollTop, view.scrollHeight - view.clientHeight);
    const isOwnDoing = isRestoring && Math.abs(view.scrollTop - reachable) <= 1;
    if (isOwnDoing) return;
    takeOver();
    visit.scrollTop = view.scrollTop;
  };
  const onFocus = ({ target }: Event) => {
    if (target instanceof HTMLAnchorElement && target.matches("[data-row]")) visit.focusedHref = target.hash;
  };
  for (const act of READER_ACTS) addEventListener(act, takeOver, options);
  view.addEventListener("scroll", onScroll, options);
  view.addEventListener("focusin", onFocus, options);
  return () => {
    stop.abort();
    content.disconnect();
  };
}
