/** An element around the focused one, and which of its children led there. */
type Step = [parent: HTMLElement, index: number];

/**
 * An answer often takes its own button or editor off the page, and the browser then starts the keyboard from the top.
 * This gives the focus to what has taken that place.
 */
export function keepFocus(): void {
  let last: { control: Element; steps: Step[]; address: string } | undefined;
  addEventListener("focusin", ({ target }) => {
    const isControl = target instanceof Element && target.matches("main :is(button, form *)");
    last = isControl ? { control: target, steps: stepsAround(target), address: location.hash } : undefined;
  });
  new MutationObserver(() => {
    if (!last || last.control.isConnected) return;
    const step = last.steps.find(([parent]) => parent.isConnected);
    // Another address is another view, which places the focus itself.
    const isLost = document.activeElement === document.body && last.address === location.hash;
    last = undefined;
    if (step && isLost) focusAt(step);
  }).observe(document.body, { childList: true, subtree: true });
}

function stepsAround(element: Element): Step[] {
  const parent = element.parentElement;
  if (!parent || element.matches("main")) return [];
  return [[parent, [...parent.children].indexOf(element)], ...stepsAround(parent)];
}

function focusAt([parent, index]: Step): void {
  const buttons = [...parent.querySelectorAll<HTMLElement>(".button:not(:disabled), button.link")];
  const successor = buttons.find((button) => parent.children[index]?.contains(button)) ?? buttons[0] ?? parent;
  if (successor === parent && !parent.hasAttribute("tabindex")) parent.tabIndex = -1;
  successor.focus({ preventScroll: true });
}
