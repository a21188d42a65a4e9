import path from "node:path";
import type { AgentWith } from "@agent-continuity/agents/agent";
import { agentsWith, recordedName } from "@agent-continuity/agents/agents";
import { isWanted, pathsIn } from "@agent-continuity/agents/transcript/folders";
import type { FoundTranscript, TranscriptSearch } from "@agent-continuity/agents/transcript/format";
import { findRepository } from "@agent-continuity/workspace/repository";
import { readGitFile, realPath } from "@agent-continuity/home/work-tree";

export interface AgentTranscript extends FoundTranscript {
  agent: string;
}

export interface TranscriptQuery extends Pick<TranscriptSearch, "onSkipped"> {
  /** A repository's root, or any folder. Without it, every transcript is found. */
  root?: string | undefined;
  /** Look in the repository's other worktrees too. */
  worktrees?: boolean;
  env: NodeJS.ProcessEnv;
  agent?: string | undefined;
  /** Epoch milliseconds. */
  since?: number | undefined;
  /** Found earlier and unchanged since, so that their files need not be opened. */
  known?: AgentTranscript[] | undefined;
}

/** The conversations that people held with their agents on this machine, newest first. Only first rows are read. */
export async function findTranscripts(query: TranscriptQuery): Promise<AgentTranscript[]> {
  const { root, worktrees, env, agent, since, onSkipped, known = [] } = query;
  const folders = root === undefined ? undefined : [root, realPath(root), ...(worktrees ? worktreesOf(root) : [])];
  const findFor = async (one: AgentWith<"transcripts">): Promise<AgentTranscript[]> => {
    const own = known.filter(
      (transcript) => transcript.agent === one.name && isWanted(transcript.cwd, { env, folders }),
    );
    const except = new Set(own.map(({ file }) => file));
    const found = await (await one.transcripts()).find({ env, folders, since, except, onSkipped });
    const all = [...found.map((transcript) => ({ ...transcript, agent: one.name })), ...own];
    // An agent may find a known one all the same: in a database, or by another of its files.
    return [
      ...new Map(all.map((transcript) => [`${transcript.file} ${transcript.conversationId}`, transcript])).values(),
    ];
  };
  const chosen = agentsWith("transcripts").filter(({ name }) => agent === undefined || name === recordedName(agent));
  const found = (await Promise.all(chosen.map(findFor))).flat();
  return found.filter(({ cwd }) => !isOtherRepository(cwd, root)).sort((a, b) => b.updatedAt - a.updatedAt);
}

function worktreesOf(root: string): string[] {
  const commonDir = findRepository(root)?.commonDir;
  if (commonDir === undefined) return [];
  const linked = pathsIn(path.join(commonDir, "worktrees")).flatMap((entry) => {
    const dotGit = readGitFile(entry, "gitdir");
    return dotGit ? [path.resolve(entry, dotGit.trim(), "..")] : [];
  });
  return path.basename(commonDir) === ".git" ? [path.dirname(commonDir), ...linked] : linked;
}

/** A folder may have clones of other repositories inside it. */
function isOtherRepository(cwd: string | undefined, root: string | undefined): boolean {
  if (cwd === undefined || root === undefined) return false;
  return findRepository(cwd)?.commonDir !== findRepository(root)?.commonDir;
}
