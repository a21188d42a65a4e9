import type { RunStatus, StopReason } from "@agent-continuity/core/events/fields";

export interface ImportOptions {
  /** Only what the user `sent` goes to a team's server whatever folder and time it is from. */
  cause: "sent" | "discovered" | "captured";
  /** For a file that the user named: the folder whose project it gets, if its own repository is not known. */
  cwd?: string | undefined;
  /** The folder that a hook says the conversation is held in. */
  heldIn?: string | undefined;
  /** The id that the agent knows it by, which picks it out of a database. */
  conversationId?: string | undefined;
  encoding?: string | undefined;
  project?: string | undefined;
  /** Record into this session, and on this branch of it, now and on later imports. */
  sessionId?: string | undefined;
  branch?: string | undefined;
  /** Start again a session that was deleted or pruned. */
  revive?: boolean | undefined;
  /** Record what was said while capture was paused or uninstalled too. */
  includePaused?: boolean | undefined;
  /** Called before each file is read, a subagent's too, and then with how much of it has been, from 0 to 1. */
  onProgress?: ((file: string, share: number) => void) | undefined;
}

export interface RunEnding {
  status: RunStatus;
  stop_reason?: StopReason | undefined;
  resets_at?: string | undefined;
}

/** What became of one conversation. The counts are of this import, and include its subagents. */
export interface Imported {
  session_id: string;
  /** The branch that the conversation is on now. */
  branch_id: string;
  run_id: string | null;
  /** The address of the store that has it. */
  store: string;
  agent: string;
  conversation_id: string | null;
  file: string;
  /** New events, not counting those that only begin or end a run. */
  added: number;
  /** Records and blocks that are no part of the talk, such as reasoning and what the harness wrote. */
  left_out: number;
  /** Over the whole file: records that differ from an earlier one with the same id. Both are stored. */
  collisions: number;
  /** Steps that stay out because capture was paused or uninstalled. */
  withheld: number;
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
