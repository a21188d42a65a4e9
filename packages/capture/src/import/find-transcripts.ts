import type { Agent } from "@agent-continuity/agents/agent";
import { agents, requireAgent } from "@agent-continuity/agents/agents";
import type { FoundTranscript } from "@agent-continuity/agents/transcript/format";
import { findRepository } from "@agent-continuity/workspace/repository";
import { realPath } from "@agent-continuity/workspace/work-tree";

export interface AgentTranscript extends FoundTranscript {
  agent: string;
}

export interface TranscriptQuery {
  /** A repository's root, or any folder. Without it, every transcript is found. */
  root?: string | undefined;
  env: NodeJS.ProcessEnv;
  agent?: string | undefined;
  /** Epoch milliseconds. */
  since?: number | undefined;
}

/** The conversations that people held with their agents on this machine, newest first. Only first rows are read. */
export async function findTranscripts({ root, env, agent, since }: TranscriptQuery): Promise<AgentTranscript[]> {
  const folders = root === undefined ? undefined : [...new Set([root, realPath(root)])];
  const findFor = async (one: Agent): Promise<AgentTranscript[]> => {
    const found = await (await one.transcripts()).find({ env, folders, since });
    return found.map((transcript) => ({ ...transcript, agent: one.name }));
  };
  const found = (await Promise.all((agent === undefined ? agents : [requireAgent(agent)]).map(findFor))).flat();
  return found.filter(({ cwd }) => !isOtherRepository(cwd, root)).sort((a, b) => b.updatedAt - a.updatedAt);
}

/** A folder may have clones of other repositories inside it. */
function isOtherRepository(cwd: string | undefined, root: string | undefined): boolean {
  if (cwd === undefined || root === undefined) return false;
  return findRepository(cwd)?.commonDir !== findRepository(root)?.commonDir;
}
