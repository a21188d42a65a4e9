import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { Handlers } from "../handlers.ts";
import { openLine, readEventsOfType } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import { decodeBlob, encodeBlob } from "./blobs.ts";
import { findAttachment, viewAttachment } from "./find.ts";

const TYPE = "workspace.captured";

export const workspaceOperations: Handlers<"recordWorkspace" | "getWorkspace"> = {
  async recordWorkspace(store, caller, { session_id, branch, event_id, at, content_base64, ...state }) {
    const blob = content_base64 === undefined ? null : decodeBlob("The recorded work", content_base64);
    return writeSession(store, caller, session_id, async (writer) => {
      const earlier =
        event_id === undefined ? undefined : await findAttachment(writer.db, writer.session, TYPE, event_id);
      const [latest] = await readEventsOfType(writer.db, await writer.line(branch), TYPE, 1);
      const known = earlier ?? (latest && isSameWork(latest, state) ? latest : undefined);
      if (known) return { ...viewAttachment<typeof TYPE>(session_id, known), added: false };

      const fact = { type: TYPE, ...state, sha256: blob?.sha256 ?? null, size: blob?.size ?? 0 } as const;
      const event = writer.append(await writer.writableBranch(branch), fact, { event_id, at });
      if (blob) await writer.attach(blob);
      return { ...viewAttachment<typeof TYPE>(session_id, event), added: true };
    });
  },

  async getWorkspace({ db }, caller, request) {
    const { session_id } = request;
    const [latest] = await readEventsOfType(db, await openLine(db, caller, request), TYPE, 1);
    if (!latest) return { workspace: null, content_base64: null };
    const content_base64 = request.content && latest.sha256 ? await encodeBlob(db, session_id, latest.sha256) : null;
    return { workspace: viewAttachment<typeof TYPE>(session_id, latest), content_base64 };
  },
};

function isSameWork(one: WorkspaceState, other: WorkspaceState): boolean {
  const identity = (state: WorkspaceState) =>
    [state.base_commit, state.head_commit, state.tree, ...state.withheld_files].join("\n");
  return identity(one) === identity(other);
}
