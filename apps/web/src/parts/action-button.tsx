import type { ComponentChildren, VNode } from "preact";
import type { Action } from "../api/use-action.ts";

interface Props {
  /** Shared by buttons that must not run at once, and whose problem is shown in one place. */
  action: Action;
  does: () => Promise<unknown>;
  look?: string;
  children: ComponentChildren;
}

export function ActionButton({ action, does, look = "", children }: Props): VNode {
  return (
    <button class={`button ${look}`} aria-busy={action.isBusy} onClick={() => action.run(does)}>
      {children}
    </button>
  );
}
