import type { SessionStatus } from "../events/fields.ts";
import type { NoteView } from "../wire/notes.ts";

/** What a packet needs to know that is not in the branch's checkpoint. */
export interface Situation {
  sessionId: string;
  branchId: string;
  /** Whether the session has other branches, so that a command has to name this one. */
  hasBranches: boolean;
  title: string;
  status: SessionStatus;
  /** The present time, from which ages are counted. */
  now: string;
  lease: { user: string; agent: string; expires_at: string } | null;
  /** Side branches that took records which came too late for this one. */
  lateBranches: string[];
  /** The project's notes, oldest first. */
  notes?: readonly NoteView[];
  /** The reader's git HEAD. */
  headCommit?: string | undefined;
  /** The latest recorded work is in the reader's tree. */
  workInTree?: boolean | undefined;
  notice?: string | undefined;
  /** The reader has seen the history up to this position. */
  since?: number | undefined;
}

/** The arguments with which a command reaches this session and branch. */
export function commandTarget({ sessionId, branchId, hasBranches }: Situation, idChars?: number): string {
  const session = sessionId.slice(0, idChars);
  return hasBranches ? `${session} --branch ${branchId}` : session;
}
