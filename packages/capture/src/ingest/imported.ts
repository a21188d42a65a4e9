import type { RunStatus, StopReason } from "@agent-continuity/core/events/fields";
import type { Span } from "./links.ts";

export interface ImportOptions {
  /** The folder whose project a new session gets when the transcript's own repository is not known. */
  cwd?: string | undefined;
  /** Picks one conversation out of a database. */
  conversationId?: string | undefined;
  project?: string | undefined;
  /** Record into this session, and on this branch of it, now and on later imports. */
  sessionId?: string | undefined;
  branch?: string | undefined;
  /** Start again a session that was deleted or pruned. */
  revive?: boolean | undefined;
  /** Records from these times are passed over. */
  skip?: readonly Span[] | undefined;
  /** `share` is how much of the file has been read, from 0 to 1. */
  onProgress?: ((file: string, share: number) => void) | undefined;
}

export interface RunEnding {
  status: RunStatus;
  stop_reason?: StopReason | undefined;
}

/** What became of one conversation. The counts are of this import, and include its subagents. */
export interface Imported {
  session_id: string;
  /** The branch that the conversation is on now. */
  branch_id: string;
  run_id: string | null;
  agent: string;
  conversation_id: string | null;
  file: string;
  /** New events, not counting those that only begin or end a run. */
  added: number;
  unknown: number;
  damaged: number;
  /** Items too large to keep whole. */
  truncated: number;
  /** Null while a turn is under way. */
  ending: RunEnding | null;
  /** Whether the agent compacted its context among the new events. */
  compacted: boolean;
  /** The counts above in words, for people. */
  notes: string[];
}
