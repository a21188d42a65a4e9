import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { Problem } from "./states.tsx";

interface Props {
  title: string;
  /** What the main button says. */
  verb: string;
  /** It takes something away. */
  isGrave?: boolean;
  /** The dialog closes once this has succeeded. Without it there is nothing to cancel. */
  onSubmit?: (form: FormData) => Promise<unknown>;
  onClose: () => void;
  children?: ComponentChildren;
}

export function Dialog({ title, verb, isGrave, onSubmit, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();

  return (
    <dialog class="card" ref={dialog} onClose={onClose} aria-labelledby={titleId}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          action.run(async () => {
            await onSubmit?.(form);
            close();
            // The change may have taken the dialog off the page, and it then tells nobody that it closed.
            onClose();
          });
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        <Problem error={action.error} />
        <div class="dialog-actions">
          {onSubmit && (
            <button class="button" type="button" onClick={close}>
              Cancel
            </button>
          )}
          <button class={`button primary ${isGrave ? "grave" : ""}`} aria-busy={action.isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function typedIn(form: FormData, field: string): string {
  return (form.get(field) as string | null)?.trim() ?? "";
}
