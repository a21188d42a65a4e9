import type { AgentWith } from "@agent-continuity/agents/agent";
import type { Client } from "@agent-continuity/client/client";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { BranchRef } from "../work/leases.ts";
import type { Settled } from "./settle-work.ts";

export interface ContinueRequest {
  branch?: string | undefined;
  agent: AgentWith<"launcher">;
  cwd: string;
  apply: boolean;
  worktree?: string | undefined;
  force: boolean;
  /** Take no lease, and change no file. The chosen conversation is still recorded, since the packet is made from it. */
  dryRun: boolean;
  budgetTokens?: number | undefined;
  /** For a new task: what the user asks for. */
  text?: string | undefined;
  /** The agent before it was ours, and has ended here. */
  isSwitch?: boolean | undefined;
  warn: (message: string) => void;
}

export interface Continuation extends BranchRef, Settled {
  /** For the store that has the session. */
  client: Client;
  session: Pick<SessionView, "session_id" | "title">;
  /** Why this session, if the user did not name it. */
  reason: string | null;
  agent: AgentWith<"launcher">;
  packet: string;
  /** Follows the packet, in the first prompt. */
  text: string | undefined;
}
