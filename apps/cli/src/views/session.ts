import path from "node:path";
import { findAgent } from "@agent-continuity/agents/agents";
import { limitAdvice } from "@agent-continuity/capture/limit-words";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { LeaseView } from "@agent-continuity/core/wire/branches";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { clip, table } from "./table.ts";
import { relativeTime } from "./time.ts";

const SHORT_ID_DIGITS = 10;

/** The start of an id, which commands accept in its place. */
export function shortId(id: string): string {
  return id.slice(0, id.indexOf("_") + 1 + SHORT_ID_DIGITS);
}

export function leaseLine(lease: LeaseView | null): string | null {
  return lease && `${lease.user} (${lease.agent}), ends ${relativeTime(lease.expires_at)}`;
}

export function sessionTable(sessions: SessionView[]): string {
  const rows = sessions.map((session) => [
    shortId(session.session_id),
    clip(session.title, 48),
    stateOf(session),
    clip(session.project, 32),
    placeOf(session),
    session.owner,
    session.agent,
    relativeTime(session.updated_at),
  ]);
  return table(["SESSION", "TITLE", "STATE", "PROJECT", "PLACE", "OWNER", "AGENT", "UPDATED"], rows, "No sessions.");
}

/** For each session that waits at a usage limit: when that resets, and what to type. */
export function limitLines(sessions: SessionView[]): string[] {
  return sessions.flatMap(({ session_id, agent, resets_at, continue_command, lease }) =>
    continue_command && !lease ? forTerminal(limitAdvice(titleOf(agent), resets_at, shortId(session_id))) : [],
  );
}

function titleOf(agent: string | null): string {
  return agent ? (findAgent(agent)?.title ?? agent) : "Its agent";
}

/** The work tree by its own name, the folder within it, and the git branch. */
function placeOf({ work_tree, folder, git_branch }: SessionView): string | null {
  const where = [work_tree && path.basename(work_tree), folder].filter(Boolean).join("/");
  return [clip(where, 32), git_branch && `[${clip(git_branch, 32)}]`].filter(Boolean).join(" ") || null;
}

function stateOf({ status, moved_to, handoff, stop_reason, lease }: SessionView): string {
  if (moved_to) return "moved";
  if (status !== "active") return status;
  if (handoff?.answer) return `${handoff.answer} by ${handoff.answer === "declined" ? handoff.from : handoff.to}`;
  if (handoff) return handoff.to ? `handed to ${handoff.to}` : "handed off";
  if (lease) return `held by ${lease.user}`;
  return stop_reason ? `stopped: ${stop_reason.replace("_", " ")}` : status;
}
