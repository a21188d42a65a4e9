import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { explain, Problem } from "../parts/states.tsx";
import { goTo } from "../routing/location.ts";
import { useScope } from "./scope.ts";

export function ForkDialog({ position, onClose }: { position: number; onClose: () => void }): VNode {
  const { line } = useScope();
  const dialog = useRef<HTMLDialogElement>(null);
  const [name, setName] = useState(`fork-${position}`);
  const fork = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const submit = (event: Event) => {
    event.preventDefault();
    fork.run(async () => {
      const { branch_id } = await call("createBranch", { ...line, name: name.trim(), position });
      goTo({ view: "session", id: line.session_id, branch: branch_id });
    });
  };

  return (
    <dialog class="card" ref={dialog} onClose={onClose} aria-labelledby="fork-title">
      <form class="stack" onSubmit={submit}>
        <h2 id="fork-title">Fork after event #{position}</h2>
        <p class="muted">The new branch shares the history up to here, and becomes your current one.</p>
        <label class="field">
          Branch name
          <input required maxLength={200} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        </label>
        <Problem message={fork.error && explain(fork.error)} />
        <div class="dialog-actions">
          <button class="button" type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button class="button primary" aria-busy={fork.isBusy}>
            Fork
          </button>
        </div>
      </form>
    </dialog>
  );
}
