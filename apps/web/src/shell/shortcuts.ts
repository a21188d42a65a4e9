const SHORTCUTS: Record<string, () => void> = {
  "/": () => document.querySelector<HTMLElement>("#search")?.focus(),
  j: () => focusRow(1),
  k: () => focusRow(-1),
};
const SCROLLING_KEYS = ["Home", "End", "PageUp", "PageDown", "ArrowUp", "ArrowDown"];

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    const isTyping = target.closest("input:not([type=range], [type=checkbox]), textarea, select, dialog") !== null;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const scrolls = SCROLLING_KEYS.includes(event.key) || (event.key === " " && target === document.body);
    // The page itself never scrolls, and a browser scrolls only what has the focus.
    if (scrolls && !target.closest(".scroller, .panel, .page, input")) mainArea()?.focus({ preventScroll: true });
    const shortcut = SHORTCUTS[event.key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
}

/** On a narrow screen, a panel may stand in the timeline's place. */
function mainArea(): HTMLElement | undefined {
  const areas = [".scroller", ".panel", "main"].flatMap((area) => document.querySelector<HTMLElement>(area) ?? []);
  const area = areas.find((each) => getComputedStyle(each).visibility === "visible");
  if (area && !area.hasAttribute("tabindex")) area.tabIndex = -1;
  return area;
}

/** Moves from the row that has the focus. If that is out of sight, it starts among those that are in sight. */
function focusRow(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const index = rows.findIndex((row) => row.contains(document.activeElement) && isInSight(row));
  const row = index === -1 ? rows.filter(isInSight).at(step === 1 ? 0 : -1) : rows[index + step];
  (row?.querySelector("summary") ?? row)?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function isInSight(row: HTMLElement): boolean {
  const frame = row.closest(".scroller, main")?.getBoundingClientRect();
  const { top, bottom } = row.getBoundingClientRect();
  return frame !== undefined && bottom > frame.top && top < frame.bottom;
}
