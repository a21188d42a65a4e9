// The conversations held in this clone, whether or not anything has recorded them.
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import { findTranscripts } from "./find-transcripts.ts";
import { type Glance, glanceAt } from "./peek.ts";
import type { ConversationSource } from "./watcher.ts";

export interface LocalTranscript extends ConversationSource, Glance {
  updatedAt: number;
}

export interface LocalSearch {
  cwd: string;
  agent?: string;
  /** Epoch milliseconds. */
  since?: number;
}

/** A task that is handed over is among the latest of its folder. An older conversation is one `import` away. */
const MAX_LOOKED_AT = 20;
/** A plugin may run a one-shot after every turn, and these must not crowd out the person's own conversation. */
const MAX_HEADLESS = 200;

/** Newest first. Looking records nothing. */
export async function localTranscripts(home: string, { cwd, ...filter }: LocalSearch): Promise<LocalTranscript[]> {
  const root = workFolder(cwd);
  const isInRepository = findWorkTree(root) !== null;
  const transcripts: LocalTranscript[] = [];
  for (const found of await findTranscripts({ root, worktrees: true, env: process.env, ...filter })) {
    const { agent, conversationId, file: transcript, cwd: folder = root, updatedAt } = found;
    const headless = transcripts.filter((other) => other.headless).length;
    const neighbours = transcripts.filter((other) => !other.headless && other.cwd === folder).length;
    // Outside a repository, a folder below this one is a project of its own.
    const isForeign = !isInRepository && realPath(folder) !== root;
    if (isForeign || neighbours >= MAX_LOOKED_AT || (found.headless && headless >= MAX_HEADLESS)) continue;
    // One that cannot be read is no reason to give up on the others. `import` says what is wrong with it.
    const glance = await glanceAt(home, found).catch(() => undefined);
    if (glance) transcripts.push({ ...glance, agent, conversationId, transcript, cwd: folder, updatedAt });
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
