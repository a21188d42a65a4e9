import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { Problem } from "./states.tsx";

interface Props {
  label: string;
  text?: string;
  maxLength: number;
  onSave: (text: string) => Promise<unknown>;
  onClose: () => void;
}

/** Edits a text in its place. Enter saves and Escape cancels. A text that is refused stays in the box. */
export function TextEditor({ label, text = "", maxLength, onSave, onClose }: Props): VNode {
  const [typed, setTyped] = useState(text);
  const box = useRef<HTMLTextAreaElement>(null);
  const saving = useAction();
  useLayoutEffect(() => box.current?.focus(), []);

  const save = (event: Event) => {
    event.preventDefault();
    const words = typed.trim();
    if (words === text) return onClose();
    saving.run(async () => {
      if (words === "") throw new Error("Type something, or cancel.");
      if (words.length > maxLength) throw new Error(`This is ${words.length - maxLength} characters too long.`);
      await onSave(words);
      onClose();
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) save(event);
    if (event.key === "Escape") onClose();
  };

  return (
    <form class="text-editor field" onSubmit={save}>
      <textarea
        ref={box}
        aria-label={label}
        placeholder={label}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Problem error={saving.error} />
      <div class="buttons">
        <button class="button small primary" aria-busy={saving.isBusy}>
          Save
        </button>
        <button class="button small" type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
