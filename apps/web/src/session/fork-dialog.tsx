import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { Dialog, typedIn } from "../parts/dialog.tsx";
import { goTo } from "../routing/location.ts";
import { useScope } from "./scope.ts";

export function ForkDialog({ position, onClose }: { position: number; onClose: () => void }): VNode {
  const { line } = useScope();
  const fork = async (form: FormData) => {
    const { branch_id } = await call("createBranch", { ...line, name: typedIn(form, "name"), position });
    goTo({ view: "session", id: line.session_id, branch: branch_id });
  };
  return (
    <Dialog title={`Fork after event #${position}`} verb="Fork" onSubmit={fork} onClose={onClose}>
      <p class="muted">The new branch shares the history up to here, and becomes your current one.</p>
      <label class="field">
        Branch name
        <input name="name" required maxLength={200} defaultValue={`fork-${position}`} />
      </label>
    </Dialog>
  );
}
