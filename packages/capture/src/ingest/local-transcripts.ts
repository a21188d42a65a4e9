// The conversations held in this repository, whether or not anything has recorded them.
import { findWorkTree, realPath } from "@agent-continuity/workspace/work-tree";
import type { ConversationSource } from "../live/catch-up/record-conversation.ts";
import { findTranscripts } from "./find-transcripts.ts";
import { peekTranscript } from "./peek.ts";

export interface LocalTranscript extends ConversationSource {
  updatedAt: number;
  /** The session that it has, or would get. */
  session_id: string;
}

export interface LocalSearch {
  cwd: string;
  agent?: string;
  /** Epoch milliseconds. */
  since?: number;
}

/** A task that is handed over is among the latest. An older conversation is one `import` away. */
const MAX_LOOKED_AT = 20;

/** Newest first. Looking records nothing. */
export async function localTranscripts(home: string, { cwd, ...filter }: LocalSearch): Promise<LocalTranscript[]> {
  const root = workFolder(cwd);
  const latest = (await findTranscripts({ root, env: process.env, ...filter })).slice(0, MAX_LOOKED_AT);
  const transcripts = [];
  for (const found of latest) {
    // One that cannot be read is no reason to give up on the others. `import` says what is wrong with it.
    const seen = await peekTranscript(home, found, { openingOnly: true }).catch(() => null);
    if (seen === null) continue;
    const { agent, conversationId, file: transcript, cwd = root, updatedAt } = found;
    transcripts.push({ agent, conversationId, transcript, cwd, updatedAt, session_id: seen.session_id });
  }
  return transcripts;
}

export async function transcriptsOfSession(
  home: string,
  sessionId: string,
  search: LocalSearch,
): Promise<LocalTranscript[]> {
  return (await localTranscripts(home, search)).filter(({ session_id }) => session_id === sessionId);
}

/** The work tree's top, or outside a repository the folder itself. */
export function workFolder(cwd: string): string {
  return findWorkTree(cwd)?.root ?? realPath(cwd);
}
