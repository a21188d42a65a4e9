const SHORTCUTS: Record<string, () => void> = {
  "/": () => document.querySelector<HTMLElement>("#search")?.focus(),
  j: () => focusRow(1),
  k: () => focusRow(-1),
};

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const shortcut = SHORTCUTS[event.key];
    const isTyping = (event.target as Element).closest("input:not([type=range]), select, dialog") !== null;
    if (!shortcut || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    shortcut();
  });
}

/** Moves from the row that has the focus, or else starts at the first one in sight. */
function focusRow(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const index = rows.findIndex((row) => row.contains(document.activeElement));
  const row = index === -1 ? rows.find(isInSight) : rows[index + step];
  (row?.querySelector("summary") ?? row)?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function isInSight(row: HTMLElement): boolean {
  const frame = row.closest(".scroller, main")?.getBoundingClientRect();
  return row.getBoundingClientRect().bottom > (frame?.top ?? 0);
}
