import { continueCommand } from "@agent-continuity/core/session/continue-command";
import type { Branch } from "@agent-continuity/core/session/branch";
import { liveLease } from "@agent-continuity/core/session/lease";
import type { Session } from "@agent-continuity/core/session/session";
import type { SessionView } from "@agent-continuity/core/wire/sessions";

/** A session as one caller sees it: `branch` is their current one. */
export function viewSession({ session, branch, now }: { session: Session; branch: Branch; now: string }): SessionView {
  const { session_id, title, status, project, visibility, owner, latest_run, moved_to, created_at, updated_at } =
    session;
  const isLimited = latest_run?.stop_reason === "usage_limit" && status === "active" && moved_to === null;
  return {
    session_id,
    branch_id: branch.branch_id,
    title,
    status,
    project,
    visibility,
    owner,
    agent: latest_run?.agent ?? null,
    user: latest_run?.user ?? null,
    stop_reason: latest_run?.stop_reason ?? null,
    resets_at: latest_run?.resets_at ?? null,
    continue_command: isLimited ? continueCommand(session_id) : null,
    work_tree: session.place?.work_tree ?? null,
    folder: session.place?.folder ?? null,
    git_branch: session.place?.git_branch ?? null,
    lease: liveLease(branch, now),
    handoff: pendingHandoff(session),
    moved_to,
    created_at,
    updated_at,
  };
}

function pendingHandoff({ handoff, status }: Session): SessionView["handoff"] {
  // Rows of format version 1 stay pending when their session ends.
  if (!handoff?.pending || status !== "active") return null;
  const { from, to, note, branch_id, at, answer } = handoff;
  return { from, to, note, branch_id, at, ...(answer && { answer }) };
}
